"""One known arrangement of fields."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase as LETTERS
from typing import Any

from ..cells import is_blank
from ..faults import BadRow
from ..tables import Record, Records, Table

# Turns a record, and its row's number, into records with ordinary column names.
Convert = Callable[[Record, int], Iterable[Record]]


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    recognises: Callable[[Record], bool]
    converter: Callable[[Table], Convert]  # called for each pass, so that it may remember rows
    mapping: Mapping[str, str] = field(default_factory=dict)
    counts_rows: bool = False  # its ids start again in every file
    gather: Callable[[Records], Records] | None = None  # where several records make one row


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


def likeliest(likelihoods: Sequence[Any]) -> str:
    """With no text from the model, its answer is the letter of the option it found likeliest."""
    if not 2 <= len(likelihoods) <= len(LETTERS):
        raise BadRow("this task measures the likelihood of a text: it has no response to score.")
    try:
        numbers = [-math.inf if math.isnan(n) else n for n in map(float, likelihoods)]
    except (TypeError, ValueError, OverflowError):
        raise BadRow("there is not a likelihood for each option.") from None
    return LETTERS[numbers.index(max(numbers))]


def are_letters(options: Sequence[Any]) -> bool:
    return "".join(str(option).strip(" ()") for option in options) == LETTERS[: len(options)]
