"""Counts, rates and names as people read them."""

from typing import Any

NONE = "–"


def plural(count: int, one: str, many: str = "") -> str:
    """The word that goes with a count: `plural(2, "row")`, `plural(1, "gives", "give")`."""
    return one if count == 1 else many or f"{one}s"


def counted(count: int, one: str, many: str = "") -> str:
    """As in "1 task" and "1,200 tasks"."""
    return f"{count:,} {plural(count, one, many)}"


def percent(rate: float | None, places: int = 1) -> str:
    return f"{rate * 100:.{places}f}%" if isinstance(rate, int | float) else NONE


def fixed(value: float | None, places: int = 2) -> str:
    return f"{value:.{places}f}" if isinstance(value, int | float) else NONE


def words(name: Any) -> str:
    return str(name).replace("_", " ")
