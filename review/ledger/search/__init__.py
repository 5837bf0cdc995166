"""Finding results by their words."""
