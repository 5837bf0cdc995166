"""Intervals on a shared axis. Places are SVG percentages, so a plot can be of any width."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, floor

_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5)
_MOST_TICKS = 6


@dataclass(frozen=True)
class Axis:
    step: float
    first: int  # the ends, in steps
    last: int

    @classmethod
    def around(cls, *values: float | None) -> "Axis":
        given = [value for value in values if value is not None] or [0, 1]
        low, high = min(given), max(given)
        step = next((s for s in _STEPS if high - low <= s * (_MOST_TICKS - 2)), _STEPS[-1])
        first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
        return cls(step, first - (first == last > 0), last + (first == last <= 0))

    def share(self, value: float) -> float:
        return (value / self.step - self.first) / (self.last - self.first)

    def at(self, value: float | None) -> str:
        return "" if value is None else f"{self.share(value):.2%}"

    def range_of(self, figures: Mapping[str, float]) -> dict[str, str]:
        return {name: self.at(figures[name]) for name in ("low", "estimate", "high")}

    @property
    def ticks(self) -> list[tuple[str, str]]:
        values = (number * self.step for number in range(self.first, self.last + 1))
        return [(self.at(value), f"{value:.0%}".replace("-", "−")) for value in values]
