"""Making a run by asking a model, or a function, every task of a plan."""
