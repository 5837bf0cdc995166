"""What the upload page shows before anything is imported."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from .reader import examine_file
from .rows import DEFAULT_OPTIONS, DecisionRow, InputRow, Problem, Purpose, Question, ReadOptions

ROWS_SHOWN = 10
CHARS_SHOWN = 500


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
    found = examine_file(path, purpose, options, name)
    table, rows = found.table, found.rows
    return Preview(
        name=table.name,
        format=table.format,
        sheets=table.sheets,
        sheet=table.sheet,
        columns=tuple(map(found.printable, table.columns)),
        mapping=found.plan.mapping,
        raw_rows=tuple(
            tuple(found.printable(record.get(column))[:CHARS_SHOWN] for column in table.columns)
            for record in found.head[:ROWS_SHOWN]
        ),
        rows=tuple(islice(rows or (), ROWS_SHOWN)),
        row_count=len(rows.spool) if rows else 0,
        runs=found.runs,
        problems=tuple(found.problems),
        notes=found.notes,
        questions=tuple(found.questions),
    )
