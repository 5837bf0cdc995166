"""Charts with two axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.safestring import SafeString

from review.charts.placing import drawn, share

BARS_HEIGHT, BARS_FOOT = 84, 102
LINE_TOP, LINE_FOOT = 20, 150
MOST_LABELS = 8


@dataclass(frozen=True)
class Bin:
    label: str
    count: int
    url: str = ""
    tone: str = ""


@dataclass(frozen=True)
class Point:
    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    url: str = ""


def histogram(
    bins: Sequence[Bin], *, title: str, ticks: Sequence[str] = ("0", "0.5", "1")
) -> SafeString:
    """Bins of one width. `ticks` are spread evenly from the left edge to the right."""
    tallest = max((one.count for one in bins), default=0) or 1
    columns = []
    for at, one in enumerate(bins):
        height = max(1.5, round(BARS_HEIGHT * one.count / tallest, 1)) if one.count else 0
        columns.append(
            {
                "bin": one,
                "x": share(at + 0.04, len(bins)),
                "middle": share(at + 0.5, len(bins)),
                "width": share(0.92, len(bins)),
                "y": round(BARS_FOOT - height, 1),
                "height": height,
                "count_y": round(BARS_FOOT - height - 4, 1),
                "short": _short(one.count),
            }
        )
    places = [(tick, share(at, len(ticks) - 1)) for at, tick in enumerate(ticks)]
    return drawn("histogram", title=title, columns=columns, ticks=places, foot=BARS_FOOT)


def _short(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count / 1e3:.{count < 9950:d}f}k" if count < 999_500 else f"{count / 1e6:.1f}M"


def line(
    points: Sequence[Point],
    *,
    title: str,
    text: Callable[[float], str] = "{:.1%}".format,
    span: tuple[float, float] | None = None,
) -> SafeString:
    """Values in order, such as by version. The axis covers `span`, or else just the values."""
    values = [v for p in points for v in (p.value, p.low, p.high) if v is not None]
    bottom, top = span or (min(values, default=0), max(values, default=1))

    def height(value: float) -> float:
        part = (value - bottom) / (top - bottom) if top > bottom else 0.5
        return round(LINE_FOOT - part * (LINE_FOOT - LINE_TOP), 1)

    step = math.ceil(len(points) / MOST_LABELS)
    dots = [
        {
            "point": point,
            "x": share(at + 0.5, len(points)),
            "y": height(point.value),
            "text": text(point.value),
            "text_y": height(point.value if point.high is None else point.high) - 8,
            "interval": point.low is not None
            and point.high is not None
            and (height(point.low), height(point.high), text(point.low), text(point.high)),
            "named": (len(points) - 1 - at) % step == 0,
        }
        for at, point in enumerate(points)
        if point.value is not None
    ]
    return drawn("line", title=title, dots=dots, joins=list(pairwise(dots)), foot=LINE_FOOT + 10)
