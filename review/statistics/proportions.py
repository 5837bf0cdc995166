"""Intervals for one rate. SciPy is imported only where it is used, since it is slow to load."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple


class Interval(NamedTuple):
    low: float
    high: float


def normal_quantile(confidence: float = 0.95) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(hits: int, total: int, confidence: float = 0.95) -> Interval:
    """Wilson's score interval. With no rows, nothing is ruled out."""
    _check(hits, total)
    if not total:
        return Interval(0.0, 1.0)
    z = normal_quantile(confidence)
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return Interval(centre - half if hits else 0.0, centre + half if hits < total else 1.0)


def _check(hits: int, total: int) -> None:
    if not 0 <= hits <= total:
        raise ValueError(f"{hits} of {total} is not a rate.")
