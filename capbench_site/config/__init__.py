"""Reading the operator's settings from the environment."""
