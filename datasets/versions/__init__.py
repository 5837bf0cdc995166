"""Importing tasks, drafting changes to them, publishing a version, and rolling back."""
