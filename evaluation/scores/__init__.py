"""Stored scores, and scoring a run again."""
