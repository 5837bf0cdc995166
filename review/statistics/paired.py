"""Two runs on the same tasks. A fix is right in the second only; a regression, in the first."""

from math import sqrt
from typing import Any

from .proportions import Interval, normal_quantile


def mcnemar(fixes: float, regressions: float) -> float:
    """The two-sided p-value of McNemar's exact test."""
    from scipy.special import betainc  # slow to load

    if fixes == regressions:
        return 1.0
    fewer, more = sorted((fixes, regressions))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def paired_interval(
    fixes: float, regressions: float, total: float, confidence: float = 0.95
) -> Interval:
    """Tango's score interval for (fixes - regressions) / total.

    Unlike the normal interval, it keeps a width when the runs never differ.
    """
    if min(fixes, regressions) < 0 or fixes + regressions > total + 1e-6:
        raise ValueError(f"{total} tasks cannot hold {fixes} fixes and {regressions} regressions.")
    if not total:
        return Interval(-1.0, 1.0)
    z = normal_quantile(confidence)
    return Interval(
        -_highest_difference(regressions, fixes, total, z),
        _highest_difference(fixes, regressions, total, z),
    )


def _highest_difference(fixes: float, regressions: float, total: float, z: float) -> float:
    accepted, rejected = (fixes - regressions) / total, 1.0
    for _ in range(60):
        middle = (accepted + rejected) / 2
        gap = total * middle - (fixes - regressions)
        if gap <= z * _spread(fixes, regressions, total, middle):
            accepted = middle
        else:
            rejected = middle
    return accepted


def _spread(fixes: float, regressions: float, total: float, difference: float) -> float:
    """The standard deviation of fixes - regressions, were `difference` the true one."""
    linear = (2 * total - fixes + regressions) * difference - fixes - regressions
    constant = -regressions * difference * (1 - difference)
    regression_rate = (sqrt(max(0.0, linear**2 - 8 * total * constant)) - linear) / (4 * total)
    return sqrt(max(0.0, total * (2 * regression_rate + difference * (1 - difference))))


def holm(p_values: list[float]) -> list[float]:
    """P-values adjusted for having made all of these tests, in the order given."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def mean_interval(differences: Any) -> Interval | None:
    """Student's 95% interval for their mean. One value has none."""
    import numpy as np
    from scipy.special import stdtrit  # slow to load

    values = np.asarray(differences, dtype=float)
    if len(values) < 2:
        return None
    half = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / sqrt(len(values))
    return Interval(float(values.mean() - half), float(values.mean() + half))
