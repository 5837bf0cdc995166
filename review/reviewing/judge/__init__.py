"""Asking an LLM to rule, and checking it against people."""
