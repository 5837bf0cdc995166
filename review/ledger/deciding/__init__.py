"""Making and undoing decisions, so that the verdicts follow."""
