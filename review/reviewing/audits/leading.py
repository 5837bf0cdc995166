"""Which of a run's audits gives its headline. No Django."""

from collections.abc import Mapping, Sequence
from typing import Any

Figures = Mapping[str, Any]


def leading(newest_first: Sequence[Figures | None]) -> dict[str, Any] | None:
    """A later audit takes over once it is finished, or sooner if its interval is narrower."""
    leader = None
    for figures in filter(None, reversed(newest_first)):
        if leader is None or _says_more(figures, leader):
            earlier, leader = finished_part(leader), dict(figures)
            if earlier and not finished_part(leader):
                leader["last_finished"] = earlier
    return leader


def _says_more(later: Figures, earlier: Figures) -> bool:
    if finished_part(later) and (earlier["too_few"] or not later["too_few"]):
        return True
    return width(later) < width(earlier) - 1e-9


def width(figures: Figures) -> float:
    return float(figures["width"] if "width" in figures else figures["high"] - figures["low"])


def finished_part(figures: Figures | None) -> Figures | None:
    """What a gate may test. Half an audit is not: stopping at a pleasing number is no sample."""
    return figures and (figures if figures["finished"] else figures.get("last_finished"))


def telling(figures: Figures | None) -> Figures | None:
    """The figures, once they are more than the scorer's own guesses and can lead a page."""
    return None if figures and figures.get("too_few") and not finished_part(figures) else figures
