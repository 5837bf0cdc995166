from ..marking import PROMPT_VERSION, Marking, mark_statements

__all__ = ["PROMPT_VERSION", "Marking", "mark_statements"]
