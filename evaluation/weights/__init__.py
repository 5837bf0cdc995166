"""The scorer's weights that a dataset has adopted."""
