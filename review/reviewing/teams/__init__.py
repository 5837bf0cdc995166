"""A run's Team tab: who does what, how fast, and how well they agree."""
