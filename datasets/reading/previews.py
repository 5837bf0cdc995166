"""What the upload page shows before anything is imported."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .reader import read_decisions, read_rows
from .rows import DEFAULT_OPTIONS, DecisionRow, InputError, InputRow, Problem, Purpose, ReadOptions


@dataclass(frozen=True, slots=True)
class Question:
    """Something that only the user can settle."""

    kind: str  # column, key_base, sheet or encoding: the option that answers it
    text: str
    field: str = ""  # for a column: the field that lacks one


@dataclass(frozen=True, slots=True)
class Preview:
    name: str
    format: str = ""  # in words: "CSV", "Inspect log"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    columns: tuple[str, ...] = ()
    mapping: Mapping[str, str] = field(default_factory=dict)  # several columns: joined by commas
    raw_rows: tuple[tuple[str, ...], ...] = ()  # the first rows, a cell for each of `columns`
    rows: tuple[InputRow | DecisionRow, ...] = ()  # the first rows, as read
    row_count: int = 0  # good rows
    runs: tuple[str, ...] = ("",)
    problems: tuple[Problem, ...] = ()  # bad rows, which the user may choose to skip
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()  # nothing can be imported while one is open


def preview(
    path: str | Path,
    *,
    purpose: Purpose,
    options: ReadOptions = DEFAULT_OPTIONS,
    name: str | None = None,
) -> Preview:
    """Raises InputError only for a file that no choice on the page can mend."""
    name = name or Path(path).name
    try:
        reading = (
            read_decisions(path, options=options, name=name)
            if purpose is Purpose.DECISIONS
            else read_rows(path, purpose=purpose, options=options, name=name)
        )
    except InputError as error:
        return Preview(name, problems=error.problems)
    return Preview(
        name,
        columns=reading.columns,
        mapping=reading.mapping,
        rows=tuple(reading)[:10],  # type: ignore[arg-type]
        row_count=len(reading),
    )
