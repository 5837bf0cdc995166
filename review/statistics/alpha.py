"""Krippendorff's alpha: agreement among any number of people, each of whom may skip a unit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any


def krippendorffs_alpha(units: Iterable[Sequence[Any]], *, ordinal: bool = False) -> float | None:
    """From the values that each unit was given. None if no unit has two, or all are the same."""
    counted = [Counter(unit) for unit in units if len(unit) > 1]
    totals: Counter[Any] = Counter()
    for unit in counted:
        totals.update(unit)
    if len(totals) < 2:
        return None
    # The ordinal distance between two values is that between their mean ranks.
    order = sorted(totals) if ordinal else list(totals)
    below = accumulate(totals[value] for value in order)
    rank = {value: upto - totals[value] / 2 for value, upto in zip(order, below, strict=True)}

    def disagreement(counts: Counter[Any]) -> float:
        pairs = ((a, b, counts[a] * counts[b]) for a in counts for b in counts if a != b)
        distances = (n * ((rank[a] - rank[b]) ** 2 if ordinal else 1) for a, b, n in pairs)
        return float(sum(distances) / (counts.total() - 1))

    return 1 - sum(map(disagreement, counted)) / disagreement(totals)
