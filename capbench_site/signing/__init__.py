"""The secret that a home's servers share, and the signatures that they make with it."""
