"""Keeping verdicts and figures in step with runs that move to a version without being scored."""
