"""A run's overview page."""
