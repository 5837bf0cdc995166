"""Saving a whole home to one file, and restoring it."""
