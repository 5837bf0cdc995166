"""Secrets that every machine of a home shares."""
