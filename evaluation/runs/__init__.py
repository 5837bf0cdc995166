"""Runs and their results, and importing them."""
