"""What a document is made of, whether it is then written as Markdown or as HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from review.reporting.dashboard.headline import Headline, Rating


@dataclass(frozen=True)
class Bar:
    label: str
    share: float | None  # of the bar's length
    text: str
    note: str = ""
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Bars:
    header: tuple[str, str, str]  # where they are written as a table
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Pairs:
    pairs: Sequence[tuple[str, Any]]
    figures: bool = False  # a few short numbers, set side by side


@dataclass(frozen=True)
class Lead:
    headline: Headline
    criteria: Sequence[Mapping[str, Any]]
    ratings: Sequence[Rating]


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Histograms:
    bands: Mapping[str, Sequence[int]]


Block = str | Bars | Table | Pairs | Lead | Notice | Histograms


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
