"""Horizontal bars. Their words are HTML, so long names wrap and a screen reader gets a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from django.utils.safestring import SafeString

from review.charts.placing import drawn, share


@dataclass(frozen=True)
class Bar:
    label: str
    value: float | None
    text: str  # the value as people read it
    note: str = ""  # such as its interval, in words
    low: float | None = None
    high: float | None = None
    url: str = ""
    tone: str = ""  # good, bad, warn or quiet; the accent otherwise
    hint: str = ""


@dataclass(frozen=True)
class Part:
    label: str
    count: int
    tone: str = ""
    url: str = ""


def bars(rows: Sequence[Bar], *, title: str, top: float | None = 1) -> SafeString:
    """`top` is the value of a full bar; with None, the largest is."""
    end = top or max((row.value or 0 for row in rows), default=0)
    placed = [
        {
            "bar": row,
            "width": share(row.value or 0, end),
            "interval": row.low is not None
            and row.high is not None
            and (share(row.low, end), share(row.high, end)),
        }
        for row in rows
    ]
    return drawn("bars", title=title, rows=placed)


def stacked(rows: Sequence[tuple[str, Sequence[Part]]], *, title: str) -> SafeString:
    """One bar for each label, split into its parts. All share a scale."""
    totals = [sum(part.count for part in parts) for _, parts in rows]
    end = max(totals, default=0)
    placed = []
    for (label, parts), total in zip(rows, totals, strict=True):
        some = [part for part in parts if part.count]
        starts = accumulate((part.count for part in some), initial=0)
        pieces = [
            {"part": part, "x": share(start, end), "width": share(part.count, end)}
            for part, start in zip(some, starts, strict=False)
        ]
        placed.append({"label": label, "total": total, "pieces": pieces})
    return drawn("stacked", title=title, rows=placed)
