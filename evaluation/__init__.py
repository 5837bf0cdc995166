"""Runs and their scores."""
