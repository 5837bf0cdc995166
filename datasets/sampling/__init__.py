"""Choosing the tasks that a model is asked."""
