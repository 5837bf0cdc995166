"""Suggested changes to tasks, waiting for a curator."""
