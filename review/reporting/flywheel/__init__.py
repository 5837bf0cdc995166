"""What review has given back to a dataset, version by version."""
