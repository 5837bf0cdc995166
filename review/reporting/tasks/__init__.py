"""A task's page, with every run's answer to it."""
