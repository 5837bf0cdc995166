"""What review has to say in the asking of models."""
