"""Erasing a run or a dataset for good."""
