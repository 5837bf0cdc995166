"""Sending an LLM through a dataset or a document. All that it finds waits in the inbox."""
