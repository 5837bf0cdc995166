"""One reader for tasks, runs and decisions, whatever file they come in. No Django here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .arguments import add_read_arguments, read_options
    from .fields import fields_for
    from .reader import examine_file, read_decisions, read_rows, rows_from_records
    from .readings import Reading
    from .rows import DecisionRow, InputError, InputRow, Problem, Purpose, ReadOptions
    from .together import as_one, told_apart

__all__ = [
    "DecisionRow",
    "InputError",
    "InputRow",
    "Problem",
    "Purpose",
    "ReadOptions",
    "Reading",
    "add_read_arguments",
    "as_one",
    "examine_file",
    "fields_for",
    "read_decisions",
    "read_options",
    "read_rows",
    "rows_from_records",
    "told_apart",
]

# The lightest first. Most commands read no file, and should not wait for the reader to load.
_MODULES = ("rows", "readings", "fields", "arguments", "together", "reader")


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if (found := getattr(import_module(f".{module}", __name__), name, None)) is not None:
            return found
    raise AttributeError(name)
