"""A dataset's own questions about an answer, in versions."""
