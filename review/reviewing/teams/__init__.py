"""Sharing work among reviewers, and how well they agree."""
