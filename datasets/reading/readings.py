"""A file that has been read and checked."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from .rows import Problem

Row = TypeVar("Row")


@dataclass(frozen=True, slots=True)
class Reading(Generic[Row]):
    """Checked rows in file order. It can be iterated any number of times."""

    rows: Collection[Row]
    name: str
    digest: str  # SHA-256 of the file's bytes
    columns: tuple[str, ...]
    mapping: Mapping[str, str]  # field -> column
    runs: tuple[str, ...] = ("",)
    skipped: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()  # what was inferred, in words

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)
