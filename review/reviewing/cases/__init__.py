"""How one case is shown, on the review screen and on its result's page."""
