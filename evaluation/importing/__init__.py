"""Importing a file of answers as runs."""
