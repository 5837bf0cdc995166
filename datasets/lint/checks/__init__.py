"""One small function for each thing that can be wrong with a task."""

from datasets.lint.checks import duplicates, facts, options, questions, references

__all__ = ["duplicates", "facts", "options", "questions", "references"]
