"""Datasets and their tasks, as imported and as each version has them."""
