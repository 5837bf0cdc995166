"""A run's results as rows, with their verdicts and decisions."""
