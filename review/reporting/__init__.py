"""Showing what is known: figures, tables, comparisons and reports."""
