"""Counts in words."""


def plural(count: int, one: str, many: str = "") -> str:
    """The word that goes with a count: `plural(2, "row")`, `plural(1, "gives", "give")`."""
    return one if count == 1 else many or f"{one}s"


def counted(count: int, one: str, many: str = "") -> str:
    """As in "1 task" and "1,200 tasks"."""
    return f"{count:,} {plural(count, one, many)}"
