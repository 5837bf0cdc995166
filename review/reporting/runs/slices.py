"""A run's counts by source, category or subcategory. No Django."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from review.ledger.verdicts.counts import Counts
from review.statistics.paired import holm
from review.statistics.proportions import fisher_below, wilson

if TYPE_CHECKING:
    from review.ledger.verdicts.models import Tally

LEVEL = 0.05  # for all of a column's slices together


def counts_by(tallies: Iterable[Tally], *facets: str) -> dict[tuple[str, ...], Counts]:
    groups: dict[tuple[str, ...], Counts] = defaultdict(Counts)
    for tally in tallies:
        groups[tuple(getattr(tally, facet) for facet in facets)].add(tally)
    return dict(sorted(groups.items()))


def slice_figures(counts: Counts) -> dict[str, Any]:
    """The interval says how far the rate might move on other tasks of the same kind."""
    low, high = wilson(counts.rated_correct, counts.rated) if counts.rated else (None, None)
    return {
        "results": counts.results,
        "excluded": counts.excluded,
        "unscored": counts.unscored,
        "correct": counts.correct,
        "incorrect": counts.incorrect,
        "adjudicated_rate": counts.adjudicated_rate,
        "low": low,
        "high": high,
        "pass_rate": counts.pass_rate,
        "mean_score": counts.mean_score,
        "flagged": counts.flagged,
        "critical": counts.critical,
    }


def slice_lines(slices: Sequence[Counts]) -> list[dict[str, Any]]:
    """The figures of each, and whether it is worse than the rest, given that all were tried."""
    rated = {
        at: (counts.rated_correct, counts.rated) for at, counts in enumerate(slices) if counts.rated
    }
    hits, everyone = sum(n for n, _ in rated.values()), sum(n for _, n in rated.values())
    p_values = holm([fisher_below(*own, hits, everyone) for own in rated.values()])
    adjusted = dict(zip(rated, p_values, strict=True))
    return [
        {
            **slice_figures(counts),
            "undecided": counts.undecided,
            "rated": counts.rated,
            "adjusted_p": adjusted.get(at),
            "worse": adjusted.get(at, 1) < LEVEL,
        }
        for at, counts in enumerate(slices)
    ]
