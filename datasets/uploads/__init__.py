"""Uploading a file: its preview, its options and its import."""
