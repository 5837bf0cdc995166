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


def flag(name: str, description: str, *, last_resort: bool = False) -> Callable[[Check], Flag]:
    return lambda check: Flag(name, description, check, last_resort)
