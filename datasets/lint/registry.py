"""A check is one small function that carries its own words for the page and the docs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar


class Severity(StrEnum):
    ERROR = "error"  # scores are wrong as it stands
    WARNING = "warning"  # they may be
    HINT = "hint"  # they could be sturdier


@dataclass(frozen=True, slots=True)
class Fault:
    """What a check saw. Where the mend is mechanical, `kind` and `value` are its change."""

    message: str
    kind: str = ""
    value: Mapping[str, Any] = field(default_factory=dict)
    other: str = ""  # the id of the task that it was compared with


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding(Fault):
    task_id: str
    check: str
    severity: Severity
    mend: str


Look = Callable[[Any], Iterator[Fault]]
L = TypeVar("L", bound=Look)


@dataclass(frozen=True)
class Check:
    name: str
    severity: Severity
    description: str
    mend: str
    look: Look
    of_pairs: bool

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def finding(self, task_id: str, fault: Fault) -> Finding:
        seen = (fault.message, fault.kind, fault.value, fault.other)
        about: dict[str, Any] = {"check": self.name, "severity": self.severity, "mend": self.mend}
        return Finding(*seen, task_id=task_id, **about)


CHECKS: dict[str, Check] = {}


def check(
    severity: Severity, description: str, *, mend: str, of_pairs: bool = False
) -> Callable[[L], L]:
    """Register a function that yields the faults of a `TaskState`, or of a `Pair`."""

    def register(look: L) -> L:
        CHECKS[look.__name__] = Check(look.__name__, severity, description, mend, look, of_pairs)
        return look

    return register


def flagging(flag: str, message: str, other: str = "") -> Fault:
    """A fault whose mend is a quality flag."""
    return Fault(message, "set_flag", {"flag": flag, "value": True, "reason": message}, other)
