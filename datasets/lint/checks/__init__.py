"""One small function for each thing that can be wrong with a task."""

from datasets.lint.checks import duplicates, facts, options, questions, references
from datasets.lint.registry import CHECKS  # importing the checks has filled it

__all__ = ["CHECKS", "duplicates", "facts", "options", "questions", "references"]
