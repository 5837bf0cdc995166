"""People's and judges' replies to a scorecard, and the figures that follow from them."""
