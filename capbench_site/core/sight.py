"""Which datasets the work in hand may see, and in which role.

A request sets it, and a job inherits it. A command has none, and sees everything.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Sight:
    person: int | None = None
    role: str = ""  # that the person has, at the least, in every dataset in sight
    hidden: tuple[int, ...] = ()
    only: tuple[int, ...] | None = None  # where set, all others are hidden
    about: int | None = None  # the one dataset that the address names

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Sight":
        fields: dict[str, Any] = {
            n: tuple(v) if isinstance(v, list) else v for n, v in stored.items()
        }
        return cls(**fields)

    @property
    def is_whole(self) -> bool:
        return not self.hidden and self.only is None


EVERYTHING, NOTHING = Sight(), Sight(only=())

_sight: ContextVar[Sight] = ContextVar("sight", default=EVERYTHING)
current_sight, set_sight = _sight.get, _sight.set


@contextmanager
def seeing(sight: Sight) -> Iterator[None]:
    token = _sight.set(sight)
    try:
        yield
    finally:
        _sight.reset(token)
