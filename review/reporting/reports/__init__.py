"""Writing, signing and checking a run's report."""
