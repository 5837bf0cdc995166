"""Drafting changes to tasks, publishing them as a version, and rolling back."""
