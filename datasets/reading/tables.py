"""A file of any format, seen as numbered records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from .faults import BadRow
from .notes import Notes

Record = dict[str, Any]
Records = Iterator[tuple[int, Record | BadRow]]

HEAD_ROWS = 100


@dataclass(slots=True)
class Table:
    name: str
    notes: Notes = field(default_factory=Notes)
    format: str = ""
    digest: str = ""
    records: Callable[[], Records] = lambda: iter(())  # starts from the top each time
    columns: list[str] = field(default_factory=list)  # JSON reveals more as it is read
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    around: Record = field(default_factory=dict)  # the JSON document that holds the rows
    mapping: dict[str, str] = field(default_factory=dict)  # what a known layout settles
    converted: bool = False  # a layout has named the columns anew
    scope: str = ""  # what the ids count rows of, where every file starts them again
    key_base: int | None = None  # how a known layout counts, if its keys do not show it

    def head(self, count: int = HEAD_ROWS) -> list[Record]:
        return [record for _, record in islice(self.records(), count) if isinstance(record, dict)]
