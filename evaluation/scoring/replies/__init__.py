"""Handing texts to an LLM as data, and reading the JSON that it sends back."""

from .delimiting import DATA_RULE, delimited
from .objects import Unreadable
from .scanning import only_object, scan

__all__ = ["DATA_RULE", "Unreadable", "delimited", "only_object", "scan"]
