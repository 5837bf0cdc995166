"""A file that has been read and checked."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from .rows import Problem

Row = TypeVar("Row")


@dataclass(frozen=True, slots=True)
class Reading(Generic[Row]):
    """Checked rows in file order. It can be iterated any number of times, and needs no file."""

    rows: Callable[[], Iterator[Row]]
    count: int
    name: str
    format: str  # in words: "CSV", "Inspect log"
    digest: str  # SHA-256 of the file's bytes
    columns: tuple[str, ...]
    mapping: Mapping[str, str]  # field -> column, or several joined by commas
    runs: tuple[str, ...] = ("",)
    skipped: tuple[Problem, ...] = ()
    notes: tuple[str, ...] = ()  # what was inferred, in words
    groups: Mapping[str, str] = field(default_factory=dict)  # run -> what it is one sample of
    scope: str = ""  # what the ids count rows of, where every file starts them again

    def __iter__(self) -> Iterator[Row]:
        return self.rows()

    def __len__(self) -> int:
        return self.count
