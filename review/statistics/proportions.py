"""Intervals for one rate."""

from math import hypot, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple


class Interval(NamedTuple):
    low: float
    high: float


def normal_quantile(confidence: float = 0.95) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(hits: float, total: float, confidence: float = 0.95) -> Interval:
    """Wilson's score interval. With no rows, nothing is ruled out."""
    _check(hits, total)
    if not total:
        return Interval(0.0, 1.0)
    z = normal_quantile(confidence)
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return Interval(centre - half if hits else 0.0, centre + half if hits < total else 1.0)


def combined(centre: float, *errors: Interval) -> Interval:
    """One interval for independent errors around one estimate: their margins add in square."""
    below = hypot(*(max(0.0, centre - error.low) for error in errors))
    above = hypot(*(max(0.0, error.high - centre) for error in errors))
    return Interval(centre - below, centre + above)


def _check(hits: float, total: float) -> None:
    if not 0 <= hits <= total:
        raise ValueError(f"{hits} of {total} is not a rate.")


def fisher_below(hits: int, total: int, all_hits: int, everyone: int) -> float:
    """Fisher's exact test, one-sided: the chance of so few hits in a random `total` of everyone."""
    import numpy as np
    from scipy.special import gammaln  # slow to load

    def ways(of: int, chosen: Any) -> Any:
        return gammaln(of + 1) - gammaln(chosen + 1) - gammaln(of - chosen + 1)

    # Twenty standard deviations down, the terms no longer count.
    far_below = int(min(hits, total * all_hits / (everyone or 1)) - 10 * sqrt(total)) - 20
    fewer = np.arange(max(0, total - (everyone - all_hits), far_below), hits + 1)
    logs = ways(all_hits, fewer) + ways(everyone - all_hits, total - fewer) - ways(everyone, total)
    return min(1.0, float(np.exp(logs).sum()))
