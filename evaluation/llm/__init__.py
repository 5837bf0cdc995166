"""Calling models behind OpenAI-compatible endpoints."""
