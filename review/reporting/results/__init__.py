"""The table of a run's results, and each result's page."""
