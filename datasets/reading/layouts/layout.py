"""One known arrangement of fields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..cells import is_blank
from ..tables import Record, Table

# Turns a record, and its row's number, into records with ordinary column names.
Convert = Callable[[Record, int], Iterable[Record]]


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    recognises: Callable[[Record], bool]
    converter: Callable[[Table], Convert]  # called for each pass, so that it may remember rows
    mapping: Mapping[str, str] = field(default_factory=dict)


def each(convert: Callable[[Record], Record]) -> Callable[[Table], Convert]:
    """A converter for layouts in which one record is one row, whatever the others hold."""
    return lambda table: lambda record, row: [convert(record)]


def present(**cells: Any) -> Record:
    return {name: value for name, value in cells.items() if not is_blank(value)}


def without(record: Record, *names: str) -> Record:
    return {name: value for name, value in record.items() if name not in names}


def verdict(tool: str, grade: Any) -> Record:
    """The tool's own ruling, where it made a plain one."""
    if isinstance(grade, int | float) and grade in (0, 1):
        return {"source_tool": tool, "source_verdict": "correct" if grade else "incorrect"}
    return {"source_tool": tool}
