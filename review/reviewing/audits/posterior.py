"""How far the total of the unjudged rows may lie from its estimate.

Each stratum's unjudged rows follow a Pólya urn over the residuals that its sample showed: with two
outcomes, that is the beta-binomial. Three cumulants of the sum have a closed form, so the interval
needs no simulation and is the same each time.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

_MOST_SKEW = 2.8  # that of half an error; beyond it the quantile formula turns back


@dataclass(frozen=True)
class Stratum:
    unjudged: int
    residuals: np.ndarray  # label minus guess, for each judged row
    rise: float  # how far an unjudged row can lie above its guess
    fall: float  # and below


def margins(strata: Sequence[Stratum], tail: float, surprises: float) -> tuple[float, float]:
    """How far below and above the estimated total the two ends lie."""
    mirrored = [Stratum(s.unjudged, -s.residuals, s.fall, s.rise) for s in strata]
    return _margin_above(mirrored, tail, surprises), _margin_above(strata, tail, surprises)


def _margin_above(strata: Sequence[Stratum], tail: float, surprises: float) -> float:
    """As if the sample had also shown `surprises` rows at the top of their range.

    That keeps a width where it showed no error. The strata share these rows by the room that each
    has left, so the interval does not grow with the number of strata.
    """
    room = [s.unjudged * max(0.0, s.rise - float(s.residuals.mean())) for s in strata]
    shares = [surprises * own / (sum(room) or 1) for own in room]
    parts = [_cumulants(*each) for each in zip(strata, shares, strict=True)]
    shift, variance, third = (sum(part[i] for part in parts) for i in range(3))
    if variance <= 1e-12:
        return 0.0
    skew = max(-_MOST_SKEW, min(third / variance**1.5, _MOST_SKEW))
    return max(0.0, shift + sqrt(variance) * _quantile(NormalDist().inv_cdf(1 - tail), skew))


def _cumulants(stratum: Stratum, surprises: float) -> tuple[float, float, float]:
    seen, rest = stratum.residuals, stratum.unjudged
    values = np.append(seen, stratum.rise)
    weights = np.append(np.ones(len(seen)), surprises)
    mass = float(weights.sum())
    mean = float(weights @ values) / mass
    second, third = (float(weights @ (values - mean) ** power) / mass for power in (2, 3))
    # mass - 1 where the urn has mass + 1: the variance is then unbiased, however few the labels.
    spread = rest * (rest + mass) / (mass - 1)
    return (
        rest * (mean - float(seen.mean())),
        second * spread,
        third * spread * (2 * rest + mass) / mass,
    )


def _quantile(z: float, skew: float) -> float:
    """Of a standardised gamma distribution with that skew (Wilson and Hilferty)."""
    if abs(skew) < 1e-6:
        return z
    return 2 / skew * (max(0.0, 1 + skew * z / 6 - skew**2 / 36) ** 3 - 1)
