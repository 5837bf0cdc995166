from collections.abc import Callable
from dataclasses import dataclass

from ..comparison import Comparison


@dataclass(frozen=True, slots=True)
class Outcome:
    """A result once it is scored, before it is flagged."""

    comparison: Comparison
    profile: str
    score: float
    pass_mark: float
    passed: bool
    p_correct: float
    priority: float


Check = Callable[[Outcome], str | None]  # why the flag is raised on this very row, or None


@dataclass(frozen=True, slots=True)
class Flag:
    name: str
    description: str
    check: Check
    last_resort: bool = False  # tried only when no other flag was raised
    on_open_tasks: bool = False  # tried with no reference too, where only `priority` holds


def flag(name: str, description: str, **traits: bool) -> Callable[[Check], Flag]:
    return lambda check: Flag(name, description, check, **traits)


def shortened(text: str, most: int = 200) -> str:
    """Explanations are stored for every result."""
    return text if len(text) <= most else text[: most - 1] + "…"
