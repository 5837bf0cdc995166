"""Fitting the scorer to a team's own decisions."""
