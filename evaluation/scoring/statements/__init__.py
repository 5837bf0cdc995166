"""Statement-level correctness: an LLM splits two texts into statements and marks each."""

from ..marking import LLM, Marking, Statement, mark_statements
from .library import Correctness, answer_correctness

__all__ = ["LLM", "Correctness", "Marking", "Statement", "answer_correctness", "mark_statements"]
