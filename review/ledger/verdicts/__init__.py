"""What stands for each result, and the running counts of it."""
