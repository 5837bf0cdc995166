"""A mean over the frame, from the finished start of a random order. No Django."""

from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from review.reviewing.audits.design import FIRST_STRATUM, KNOWN, OUTSIDE, SURE, Design
from review.reviewing.audits.posterior import Stratum, margins

UNDECIDED, CORRECT, INCORRECT, CRITICAL, EXCLUDED = range(5)  # a task's label in one run
SURPRISES = 0.5  # Jeffreys' prior
DIGITS = 6


class Estimate(NamedTuple):
    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Quantity:
    """A number for each task of the frame. Until a task is decided, only its limits are known."""

    least: np.ndarray
    most: np.ndarray
    guess: np.ndarray
    floor: int = 0  # no task can be below it, nor above 1


@dataclass(frozen=True)
class Survey:
    """An audit as it stands. Excluded tasks have left its frame and its sample."""

    strata: np.ndarray
    sample: np.ndarray
    decided: np.ndarray
    weights: np.ndarray  # tasks a row. A sampled or decided task has a row of its own.

    @classmethod
    def of(cls, design: Design, labels: np.ndarray) -> "Survey":
        strata = np.where(labels == EXCLUDED, OUTSIDE, design.strata)
        sample = design.sample[strata[design.sample] != OUTSIDE]
        weights = np.ones(len(strata)) if design.weights is None else design.weights
        return cls(strata, sample, labels != UNDECIDED, weights)

    def paired_with(self, other: "Survey") -> "Survey":
        """On the tasks of both runs. One is decided when both of its answers are."""
        shared = (self.strata != OUTSIDE) & (other.strata != OUTSIDE)
        strata = np.where(shared, np.maximum(self.strata, other.strata), OUTSIDE)
        sample = self.sample[shared[self.sample]]
        return Survey(strata, sample, self.decided & other.decided, self.weights)

    def count(self, rows: np.ndarray) -> int:
        return int(self.weights[rows].sum())

    def _sum(self, values: np.ndarray, rows: np.ndarray) -> float:
        return float((values[rows] * self.weights[rows]).sum())

    @property
    def frame(self) -> int:
        return self.count(self.strata != OUTSIDE)

    @property
    def start(self) -> np.ndarray:
        """The sample up to its first undecided task: skipping hard rows would bias the rest."""
        waiting = np.flatnonzero(~self.decided[self.sample])
        return self.sample[: waiting[0]] if len(waiting) else self.sample

    @property
    def lapsed(self) -> int:
        """Rows of the known stratum whose decision no longer stands."""
        return self.count((self.strata == KNOWN) & ~self.decided)

    @property
    def finished(self) -> bool:
        return len(self.start) == len(self.sample) and not self.lapsed

    @property
    def has_estimate(self) -> bool:
        """Guesses alone are no audited estimate."""
        waiting = ~self.decided & (self.strata >= FIRST_STRATUM)
        return bool(self.frame) and (len(self.start) > 0 or not waiting.any())

    def mean(
        self,
        quantity: Quantity,
        *,
        tail: float = 0.025,
        surprises: float = SURPRISES,
        whole_numbers: bool = True,
    ) -> Estimate:
        drawn = np.zeros(len(self.strata), dtype=bool)
        drawn[self.start] = True
        total, below, above, sampled = 0.0, 0.0, 0.0, []
        for stratum in np.flatnonzero(np.bincount(self.strata)[KNOWN:]) + KNOWN:
            rows = self.strata == stratum
            seen, unseen = rows & drawn, rows & ~drawn
            least, most = self._sum(quantity.least, rows), self._sum(quantity.most, rows)
            if stratum < FIRST_STRATUM or least == most or np.count_nonzero(seen) < 2:
                # Nothing to extrapolate, or nothing to do it from: each row counts for itself.
                own = self._sum(np.clip(quantity.guess, quantity.least, quantity.most), rows)
                total, below, above = total + own, below + own - least, above + most - own
            else:
                sampled.append(_stratum(quantity, seen, unseen, self.weights[unseen]))
                shift = self.count(rows) * sampled[-1].residuals.mean()
                total += self._sum(quantity.guess, rows) + shift
        down, up = margins(sampled, tail, surprises)
        return self._within_reach(quantity, float(total), below + down, above + up, whole_numbers)

    def _within_reach(
        self, quantity: Quantity, total: float, below: float, above: float, whole_numbers: bool
    ) -> Estimate:
        """Decisions outside the finished start may have been picked by hand, so they only set
        limits. Taking them out of their stratum would leave a rest unlike its sample.
        """
        rows = self.strata != OUTSIDE
        least, most = self._sum(quantity.least, rows), self._sum(quantity.most, rows)
        total = min(max(total, least), most)
        low, high = round(total - below, DIGITS), round(total + above, DIGITS)
        if whole_numbers:  # with few rows unjudged, part of a row would cover none
            low, high = floor(low), ceil(high)
        low, high = max(least, low), min(most, high)
        if most - least <= below + above:
            low, high = least, most
        # Totals are rounded, so that the order of the rows cannot show in the last digit.
        return Estimate(*(round(end, DIGITS) / self.frame + 0.0 for end in (total, low, high)))


def _stratum(
    quantity: Quantity, seen: np.ndarray, unseen: np.ndarray, sizes: np.ndarray
) -> Stratum:
    guesses = quantity.guess[unseen]
    return Stratum(
        unjudged=int(sizes.sum()),
        residuals=quantity.least[seen] - quantity.guess[seen],
        rise=_leap(1 - guesses, sizes),
        fall=_leap(guesses - quantity.floor, sizes),
    )


def _leap(room: np.ndarray, sizes: np.ndarray) -> float:
    """Weighted by itself: in a small audit's mixed stratum, errors hide where there is room."""
    return float((sizes * room * room).sum() / ((sizes * room).sum() or 1))


def correctness(design: Design, labels: np.ndarray) -> Quantity:
    right = labels == CORRECT
    return Quantity(right * 1.0, (right | (labels == UNDECIDED)) * 1.0, design.guesses / SURE)


def occurrence(found: np.ndarray, labels: np.ndarray) -> Quantity:
    """Something that only a decision shows, and that nothing predicts."""
    return Quantity(found * 1.0, (found | (labels == UNDECIDED)) * 1.0, np.zeros(len(labels)))


def critical_rate(survey: Survey, labels: np.ndarray, tail: float = 0.05) -> Estimate:
    """Each bound is one-sided, and allows for a whole unseen error, as an exact one does."""
    return survey.mean(occurrence(labels == CRITICAL, labels), tail=tail, surprises=1)


def share_within(survey: Survey, quantity: Quantity, inside: np.ndarray) -> Estimate | None:
    """The mean over some of the frame's tasks. The rest count as zeros, so nothing is fitted."""
    size = survey.count(inside & (survey.strata != OUTSIDE))
    if not size:
        return None
    part = Quantity(quantity.least * inside, quantity.most * inside, quantity.guess * inside)
    return Estimate(*(min(1.0, end * survey.frame / size) for end in survey.mean(part)))


def difference(first: Quantity, second: Quantity) -> Quantity:
    return Quantity(
        second.least - first.most, second.most - first.least, second.guess - first.guess, floor=-1
    )
