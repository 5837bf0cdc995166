"""Acceptance criteria. They are set when an audit is drawn, and never changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.core.errors import UserError

MET, MISSED, OPEN = "met", "missed", "not yet known"


@dataclass(frozen=True)
class Criteria:
    least_accuracy: float | None = None
    most_critical: float | None = None

    def check(self) -> None:
        limits = {"least accuracy": self.least_accuracy, "most critical": self.most_critical}
        for name, limit in limits.items():
            if limit is not None and not 0 <= limit <= 1:
                raise UserError(f"The {name} must be a rate from 0 to 1, not {limit:g}.")

    def against(self, final: Mapping[str, Any] | None) -> list[dict[str, Any]]:
        """`final`: the bounds of a finished sample. Stopping at a pleasing number gives none."""
        lines = []
        if (limit := self.least_accuracy) is not None:
            status = _status(final["low"] >= limit, final["high"] < limit) if final else OPEN
            lines.append(_line("least_accuracy", "Accuracy of at least", limit, status))
        if (limit := self.most_critical) is not None:
            rate = final and final["critical"]
            status = _status(rate["high"] <= limit, rate["low"] > limit) if rate else OPEN
            lines.append(_line("most_critical", "Critical errors of at most", limit, status))
        return lines


def _status(met: bool, missed: bool) -> str:
    return MET if met else MISSED if missed else OPEN


def _line(name: str, words: str, limit: float, status: str) -> dict[str, Any]:
    return {"name": name, "label": f"{words} {limit * 100:g}%", "limit": limit, "status": status}
