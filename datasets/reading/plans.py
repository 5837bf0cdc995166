"""What has been settled about a table's columns, and taking a record's cells by it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .cells import dig
from .faults import BadRow, quoted
from .literals import opened
from .rows import Question
from .tables import Record


@dataclass(slots=True)
class Plan:
    columns: dict[str, list[str]] = field(default_factory=dict)  # by field; a path is one too
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    encoded: set[str] = field(default_factory=set)  # columns whose cells are JSON
    around: dict[str, str] = field(default_factory=dict)  # a path that we chose -> its column
    spent: set[str] = field(default_factory=set)  # columns that paths into them leave nothing of
    aspects: dict[str, str] = field(default_factory=dict)  # a scorecard's, each with its column
    closing_turn: str = ""  # the field that a conversation's closing turn fills

    @property
    def mapping(self) -> dict[str, str]:
        return {name: ",".join(columns) for name, columns in self.columns.items() if columns}

    @property
    def taken(self) -> set[str]:
        fields = {column for columns in self.columns.values() for column in columns}
        return fields.union(self.spent, self.aspects.values())

    def one(self, name: str) -> str | None:
        return next(iter(self.columns.get(name, ())), None)

    def applier(self, known: set[str]) -> Callable[[Record], Record]:
        """Gives a record its JSON cells opened, and a cell for each path."""
        paths = {column: path_of(column) for column in self.taken - known}
        encoded = self.encoded

        def apply(record: Record) -> Record:
            reached = {c: reach(record, path) for c, path in paths.items() if c not in record}
            for path, column in self.around.items():
                if reached.get(path) is None:
                    reached[path] = _of_another_shape(record.get(column), column)
            return record | reached | {c: opened(record[c]) for c in encoded if c in record}

        return apply if paths or encoded else lambda record: record


def _of_another_shape(cell: object, column: str) -> object:
    """A row that lacks the key that the others have is not left empty."""
    value = opened(cell)
    if value is cell and isinstance(cell, str) and cell.startswith('{"'):
        raise BadRow(f"the JSON in {quoted(column)} is not valid: {quoted(cell)}.")
    return next(iter(value.values()), None) if isinstance(value, dict) and len(value) < 2 else value


Path = list[str | int]


def path_of(column: str) -> Path:
    """`output.choices[0].text` as steps."""
    steps = re.findall(r"[^.\[\]]+", column)
    return [int(step) if re.fullmatch(r"[0-9]{1,9}", step) else step for step in steps]


def reach(record: Record, path: Path) -> object:
    """What lies at a path, also inside cells that hold JSON and under names with dots in them."""
    value: object = record
    for at, step in enumerate(path):
        value = opened(value)
        if at and isinstance(value, dict) and (rest := ".".join(map(str, path[at:]))) in value:
            return value[rest]
        if not at and len(path) > 2 and (start := f"{step}.{path[1]}") in record:
            return reach({"": record[start]}, ["", *path[2:]])
        value = dig(value, step)
    return value
