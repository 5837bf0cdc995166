"""A run's counts by source, category or subcategory. No Django."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from review.ledger.verdicts.counts import Counts
from review.statistics.proportions import wilson

if TYPE_CHECKING:
    from review.ledger.verdicts.models import Tally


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
