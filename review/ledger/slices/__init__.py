"""A run's results, grouped by any column that came with them or their tasks."""
