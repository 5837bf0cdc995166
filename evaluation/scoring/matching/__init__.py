"""Finds where, and how fully, a reference stands in an answer, however it is spelt."""
