"""A run's figures, or a slice's, from its tallies. No Django: `verify DIR` counts with it too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from review.ledger.verdicts.models import Tally

UNIT = 10**9  # as in `Tally`
SOURCES = ("human", "reused", "judge", "metric")
NO_REFERENCE = "no_reference"  # the profile of an answer to an open task


@dataclass
class Counts:
    results: int = 0
    excluded: int = 0
    unscored: int = 0
    # The rest leave excluded tasks out.
    scored: int = 0  # by the metric
    passed: int = 0
    correct: int = 0  # by the verdict that stands
    incorrect: int = 0
    critical: int = 0
    undecided: int = 0
    open_tasks: int = 0  # results with no reference, decided or not
    open_tasks_correct: int = 0
    flagged: int = 0
    open: int = 0
    escalated: int = 0
    undecided_doubtful: int = 0
    score_sum: int = 0
    adjudicated_sum: int = 0
    open_priority_sum: int = 0
    undecided_priority_sum: int = 0
    flags: Counter[str] = field(default_factory=Counter)
    undecided_flags: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, tallies: Iterable[Tally]) -> Counts:
        counts = cls()
        for tally in tallies:
            counts.add(tally)
        return counts

    def add(self, tally: Tally) -> None:
        n = tally.count
        self.results += n
        if tally.value == "excluded":
            self.excluded += n
            return
        self.unscored += n * (tally.value == "unscored")
        self.correct += n * (tally.value == "correct")
        self.incorrect += n * (tally.value == "incorrect")
        self.critical += n * tally.critical
        self.scored += n * (tally.passed is not None)
        self.passed += n * bool(tally.passed)
        self.score_sum += tally.score_sum
        self.flagged += n * bool(tally.flags)
        self.flags.update(dict.fromkeys(tally.flag_names, n))
        self.escalated += n * (tally.queue == "escalated")
        self.open += n * (tally.queue == "open")
        if tally.profile == NO_REFERENCE:
            self.open_tasks += n
            self.open_tasks_correct += n * (tally.value == "correct")
        if tally.value == "undecided":  # the metric has no verdict that could be in doubt
            self.undecided += n
            return
        self.open_priority_sum += tally.priority_sum * (tally.queue == "open")
        if tally.value != "unscored":
            self.sources[tally.source] += n
        if tally.source == "metric":
            self.adjudicated_sum += tally.score_sum
            self.undecided_priority_sum += tally.priority_sum
            self.undecided_doubtful += n * tally.doubtful
            self.undecided_flags.update(dict.fromkeys(tally.flag_names, n))
        else:
            self.adjudicated_sum += n * UNIT * (tally.value == "correct")

    @property
    def included(self) -> int:
        return self.results - self.excluded

    @property
    def graded(self) -> int:
        return self.correct + self.incorrect

    @property
    def rated(self) -> int:
        """The results behind the adjudicated rate.

        Those with no reference join only when all are decided: until then they are hand-picked.
        """
        if not self.undecided:
            return self.graded
        return self.graded - (self.open_tasks - self.undecided) if self.scored else 0

    @property
    def rated_correct(self) -> int:
        return self.correct - self._hand_picked_correct if self.rated else 0

    @property
    def _hand_picked_correct(self) -> int:
        return self.open_tasks_correct if self.undecided else 0

    @property
    def pass_rate(self) -> float | None:
        return _share(self.passed, self.scored)

    @property
    def adjudicated_rate(self) -> float | None:
        return _share(self.rated_correct, self.rated)

    @property
    def mean_score(self) -> float | None:
        return _share(self.score_sum, self.scored * UNIT)

    @property
    def adjudicated_mean_score(self) -> float | None:
        """A result with a standing decision enters as 1 or 0."""
        return _share(self.adjudicated_sum - self._hand_picked_correct * UNIT, self.rated * UNIT)

    @property
    def expected_wrong(self) -> float:
        """How many of the metric's verdicts that still wait in the queue should be wrong."""
        return self.open_priority_sum / UNIT

    @property
    def expected_misjudged(self) -> float:
        """The same for every verdict that is the metric's alone, queued or not."""
        return self.undecided_priority_sum / UNIT


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
