"""An edited sheet as rows of cells, in whichever format the expert saved it."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from datasets.reading import InputError, Problem, ReadOptions
from datasets.reading.cells import Cells
from datasets.reading.faults import BadFile, BadRow, Unsettled
from datasets.reading.fields import bare
from datasets.reading.formats import load_file
from datasets.reading.tables import Table
from datasets.sheets.columns import COLUMNS, STAMP
from datasets.sheets.damage import is_western

_SAVED_AS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
_NAMES = {bare(column.name): column.name for column in COLUMNS}


@dataclass
class Sheet:
    name: str
    digest: str
    other_columns: list[str]
    rows: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def western(self) -> bool:
        is_text = Path(self.name).suffix.lower() in (".csv", ".tsv", ".txt")
        return is_text and is_western(text for _, cells in self.rows for text in cells.values())

    @property
    def stamp(self) -> str:
        """The commonest: rows may have been pasted in from another export."""
        stamps = Counter(filter(None, (cells.get(STAMP, "").strip() for _, cells in self.rows)))
        return max(stamps, key=lambda stamp: stamps[stamp], default="")


def read_sheet(path: Path, options: ReadOptions, name: str | None = None) -> Sheet | None:
    """None for any other file, which is for the general reader to take or to refuse."""
    table = Table(name or path.name)
    if Path(table.name).suffix.lower() not in _SAVED_AS or not path.is_file():
        return None
    with ExitStack() as scratch:
        try:
            load_file(table, path, options, scratch)
        except (BadFile, Unsettled, OSError, RecursionError):
            return None
        known = {column: _NAMES[bare(column)] for column in table.columns if bare(column) in _NAMES}
        if not _is_a_sheet(set(known.values())):
            return None
        try:
            return _rows_of(table, known)
        except BadFile as fault:
            raise InputError([Problem(table.name, fault.row, str(fault))]) from None


def _is_a_sheet(columns: set[str]) -> bool:
    own = {STAMP, "also_accepted", "known_wrong", "exclude_from_score", "reason_for_change"}
    return {"task_id", STAMP} <= columns or ("task_id" in columns and len(columns & own) > 2)


def _rows_of(table: Table, known: dict[str, str]) -> Sheet:
    sheet = Sheet(table.name, table.digest, [name for name in table.columns if name not in known])
    cells = Cells(table.notes)
    for row, record in table.records():
        try:
            if isinstance(record, BadRow):
                raise record
            texts = {name: cells.text(record.get(column)) for column, name in known.items()}
        except BadRow as fault:
            sheet.problems.append(Problem(table.name, row, str(fault)))
        else:
            if any(text.strip() for name, text in texts.items() if name != STAMP):
                sheet.rows.append((row, texts))
    return sheet
