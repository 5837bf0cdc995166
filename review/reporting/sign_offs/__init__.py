"""Which reports were signed, and whether their figures still hold."""
