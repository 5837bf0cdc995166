"""Carrying a dataset and what was learned about it to another home."""
