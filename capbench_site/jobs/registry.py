"""The kinds of job. A handler may be run again after a crash, so it must be idempotent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from capbench_site.core.discovery import connect_now

Handler = Callable[..., dict[str, Any] | None]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Kind:
    handler: Handler
    follow_up: bool


KINDS: dict[str, Kind] = {}


def kind_of(name: str) -> Kind:
    connect_now()
    return KINDS[name]


def job(kind: str, *, follow_up: bool = False) -> Callable[[H], H]:
    """Register `handler(*, by, progress, **arguments)`.

    A follow-up brings figures in line with a change. It cannot be cancelled, the job or command
    that caused it waits for it, and any command first finishes one that a crash left behind.
    """

    def register(handler: H) -> H:
        KINDS[kind] = Kind(handler, follow_up)
        return handler

    return register
