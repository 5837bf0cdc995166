"""How a judge's rulings compare with people's on the same results."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from review.ledger.decisions.models import FINAL, RULINGS
from review.statistics.agreement import cohens_kappa
from review.statistics.proportions import Interval, wilson


@dataclass
class Agreement:
    """Only `correct` and `incorrect` can stand, so only they enter the rate and kappa."""

    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)  # the judge's, then people's

    def add(self, judge: str, people: str) -> None:
        self.pairs[judge, people] += 1

    @property
    def _final(self) -> Counter[tuple[str, str]]:
        return Counter({pair: n for pair, n in self.pairs.items() if pair[0] in FINAL})

    @property
    def compared(self) -> int:
        return self._final.total()

    @property
    def agreed(self) -> int:
        return sum(count for (judge, people), count in self.pairs.items() if judge == people)

    @property
    def without_ruling(self) -> int:
        return self.pairs.total() - self.compared

    @property
    def rate(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    @property
    def interval(self) -> Interval:
        return wilson(self.agreed, self.compared)

    @property
    def kappa(self) -> float | None:
        return cohens_kappa(self._final)

    @property
    def matrix(self) -> dict[str, list[int]]:
        """For each thing the judge said, how often people said correct, and incorrect."""
        rows = {
            str(judge) or "failure": [self.pairs[judge, people] for people in FINAL]
            for judge in (*RULINGS, "")
        }
        return {name: row for name, row in rows.items() if name in FINAL or any(row)}

    def as_json(self) -> dict[str, Any]:
        low, high = self.interval if self.compared else (None, None)
        figures = {"compared": self.compared, "agreement": self.rate, "low": low, "high": high}
        return {**figures, "kappa": self.kappa, "matrix": self.matrix}
