"""People and judges rule on answers, and reports give the figure that follows."""
