"""Intervals, tests and agreement, on plain numbers."""
