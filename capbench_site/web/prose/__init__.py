"""People's and models' words as safe HTML, with each place in it tied to one in the stored text."""
