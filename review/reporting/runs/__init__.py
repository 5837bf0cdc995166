"""The list of runs, and each run's summary and ratings."""
