"""Blind random samples, and the estimate that they give."""
