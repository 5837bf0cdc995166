"""Showing the trail, and checking a home against it."""
