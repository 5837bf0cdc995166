"""How many reviews a run needs, and when a judge's ruling stands."""
