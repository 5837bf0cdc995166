"""Statement-level correctness: an LLM splits two texts into statements and marks each."""

from .library import Correctness, answer_correctness
from .marking import LLM, Marking, Statement, mark_statements

__all__ = ["LLM", "Correctness", "Marking", "Statement", "answer_correctness", "mark_statements"]
