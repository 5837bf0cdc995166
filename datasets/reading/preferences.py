"""A file that says, for each task, which of two runs answered it better."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from . import limits
from .cells import Cells
from .faults import BadFile, BadRow, Unsettled, quoted
from .fields import BY_NAME, bare
from .formats import load_file
from .readings import Reading
from .rows import InputError, Problem, ReadOptions
from .tables import Table

NAMES = {
    "task_id": BY_NAME["task_id"].column_names,
    "better": ["better", "winner", "preferred", "preference", "betterrun", "best", "choice"],
    "note": BY_NAME["note"].column_names,
}


@dataclass(frozen=True, slots=True)
class PreferenceRow:
    row: int
    task_id: str
    better: str  # as written
    note: str = ""


def read_preferences(path: Path, options: ReadOptions) -> Reading[PreferenceRow]:
    table, problems = Table(path.name), list[Problem]()
    with ExitStack() as scratch:
        try:
            load_file(table, path, options, scratch)
            columns = _columns(table, options)
            rows = list(_rows(table, columns, problems))
            if not rows and not problems:
                raise BadFile("it has no preferences.")
        except Unsettled as unsettled:
            raise InputError(
                [Problem(path.name, None, q.text) for q in unsettled.questions]
            ) from None
        except (BadFile, OSError, UnicodeError, RecursionError) as fault:
            raise InputError(
                [Problem(path.name, getattr(fault, "row", None), str(fault))]
            ) from None
    if problems and not (options.skip_bad_rows and rows):
        raise InputError(problems)
    if others := [name for name in table.columns if name not in columns.values()]:
        table.notes.add(f"These columns were not read: {', '.join(map(quoted, others[:20]))}")
    about = (table.name, table.format, table.digest, tuple(table.columns), columns)
    notes = tuple(table.notes.sentences())
    return Reading(rows.__iter__, len(rows), *about, skipped=tuple(problems), notes=notes)


def _columns(table: Table, options: ReadOptions) -> dict[str, str]:
    if strange := options.mapping.keys() - NAMES.keys():
        raise BadFile(f"{quoted(min(strange))} is no field of preferences: {', '.join(NAMES)} are.")
    records = (record for _, record in table.records() if isinstance(record, dict))
    table.columns = list(dict.fromkeys([*table.columns, *(k for one in records for k in one)]))
    limits.check_columns(len(table.columns))
    by_name = {bare(column): column for column in reversed(table.columns)}
    columns = {}
    for field, names in NAMES.items():
        wanted = [bare(options.mapping[field])] if field in options.mapping else names
        if found := next((by_name[name] for name in wanted if name in by_name), None):
            columns[field] = found
        elif field != "note" or field in options.mapping:
            has = ", ".join(map(quoted, table.columns[:20]))
            raise BadFile(f"it has no column for {field}. Use --map {field}=COLUMN; it has {has}.")
    return columns


def _rows(
    table: Table, columns: dict[str, str], problems: list[Problem]
) -> Iterator[PreferenceRow]:
    cells = Cells(table.notes)
    for cells.row, record in table.records():
        try:
            if isinstance(record, BadRow):
                raise record
            given = {field: record.get(column) for field, column in columns.items()}
            if not (better := cells.text(given["better"]).strip()):
                cells.note("Rows with no preference were passed over")
            elif task_id := cells.label(given["task_id"], "id"):
                yield PreferenceRow(cells.row, task_id, better, cells.text(given.get("note")))
            else:
                raise BadRow("the task's id is empty.")
        except BadRow as fault:
            problems.append(Problem(table.name, cells.row, str(fault)))
        if len(problems) > limits.MAX_BAD_ROWS or cells.row > limits.MAX_ROWS:
            raise BadFile("reading stopped at the limit of rows, or of bad ones.")
