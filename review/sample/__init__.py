"""The synthetic sample that `demo` loads."""
