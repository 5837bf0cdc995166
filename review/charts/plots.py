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


@dataclass(frozen=True)
class Point:
    label: str
    value: float | None


def histogram(bins: Sequence[Bin], *, title: str) -> SafeString:
    """Bins of one width, from 0 to 1."""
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
    return drawn("histogram", title=title, columns=columns, foot=BARS_FOOT)


def _short(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count / 1e3:.{count < 9950:d}f}k" if count < 999_500 else f"{count / 1e6:.1f}M"


def line(
    points: Sequence[Point],
    *,
    title: str,
    text: Callable[[float], str] = "{:.1%}".format,
    span: tuple[float, float] = (0, 1),
) -> SafeString:
    """Values in order, such as by version. The axis covers `span`."""
    step, scale = math.ceil(len(points) / MOST_LABELS), (LINE_FOOT - LINE_TOP) / (span[1] - span[0])
    dots = [
        {
            "label": point.label,
            "x": share(at + 0.5, len(points)),
            "y": round(LINE_FOOT - (point.value - span[0]) * scale),
            "text": text(point.value),
            "named": (len(points) - 1 - at) % step == 0,
        }
        for at, point in enumerate(points)
        if point.value is not None
    ]
    return drawn("line", title=title, dots=dots, joins=list(pairwise(dots)), foot=LINE_FOOT + 10)
