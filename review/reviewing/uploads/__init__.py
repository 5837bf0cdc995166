"""Uploading runs, and decisions made elsewhere."""
