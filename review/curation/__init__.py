"""Feeding what review found back into the golden set and the scorer."""
