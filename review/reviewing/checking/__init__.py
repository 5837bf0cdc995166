"""Whether people have checked a dataset's scorer, and the refit that their audit leads to."""
