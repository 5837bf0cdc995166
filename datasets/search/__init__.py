"""The full-text index, and finding tasks with it. A run's results are found with it too."""
