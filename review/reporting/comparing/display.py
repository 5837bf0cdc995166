"""Figures as the comparison's tables and plots show them."""

from collections.abc import Mapping, Sequence
from typing import Any

from review.charts.ranges import Axis
from review.reporting.comparing import wording
from review.reviewing.audits.leading import telling


def plotted(lines: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Differences on one axis that holds zero. Each line gains its numbers as text."""
    lines = [line for line in lines if line["difference"] is not None]
    axis = Axis.around(0, *(line[end] for line in lines for end in ("low", "high")))
    return {
        "ticks": [(at, label.removesuffix("%")) for at, label in axis.ticks],
        "zero": axis.at(0),
        "lines": [
            {
                **line,
                **in_words(line),
                "range": axis.range_of({**line, "estimate": line["difference"]}),
            }
            for line in lines
        ],
    }


def in_words(line: Mapping[str, Any]) -> dict[str, str]:
    p = line.get("adjusted_p", line.get("p_value"))
    return {
        "points": wording.points(line["difference"]),
        "interval": wording.interval(line),
        "p": "" if p is None else wording.p_value(p),
    }


def figures_of(found: Mapping[str, Any]) -> list[dict[str, Any]]:
    lines = [{**found, "name": "After review"}, {**found["metric"], "name": "Automatic pass rate"}]
    if audited := telling(found["audited"]):
        own = {
            "name": "Audited, on these tasks",
            "difference": audited["estimate"],
            "tasks": audited["frame"],
        }
        wider = {**own, **audited["population"], "name": "Audited, on other tasks like these"}
        lines[:0] = [{**audited, **own}, {**audited, **wider}]
    return lines
