"""Checking a home: all that is stored must be what the trail recorded, or follow from it."""
