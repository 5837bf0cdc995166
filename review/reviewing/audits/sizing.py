"""The width that a size should buy, and the size that a width needs. No Django."""

from bisect import bisect_left

import numpy as np

from review.reviewing.audits.design import KNOWN, Design, Frame, plan
from review.reviewing.audits.estimating import CORRECT, SURPRISES, Survey, critical_rate
from review.statistics.proportions import normal_quantile

FEWEST = 20
_CAUTION = 1.25  # on the variance: an audit that ends a little narrow is the lesser harm


def expected_width(frame: Frame, size: int) -> float:
    """Half the 95% interval of the least certain run, if the guesses are about right."""
    planned = plan(frame, size)
    if not planned.quotas:
        return 0.0
    strata, quotas = list(planned.quotas), np.array(list(planned.quotas.values()))
    share = quotas / np.bincount(planned.strata)[strata]
    widths = []
    for waiting, present, variances in zip(
        frame.open, frame.present, frame.variances(), strict=True
    ):
        rows = np.bincount(planned.strata, waiting)[strata]
        unjudged_a_label = 1 / share - 1
        variance = _CAUTION * np.bincount(planned.strata, variances)[strata] @ unjudged_a_label
        surprise = rows @ unjudged_a_label / max(rows.sum(), 1)
        margin = normal_quantile() * np.sqrt(variance + SURPRISES * surprise * (surprise + 1))
        widths.append((margin + SURPRISES * surprise) / max(present.sum(), 1))
    return min(0.5, float(max(widths)))


def least_critical_bound(design: Design) -> float:
    """The upper bound on critical errors that the audit will give if it finds none."""
    labels = (design.strata == KNOWN) * CORRECT
    labels[design.sample] = CORRECT
    return critical_rate(Survey.of(design, labels), labels).high


def size_for(frame: Frame, width: float) -> int:
    most = len(frame.open_tasks)
    sizes = range(min(FEWEST, most), most)
    return sizes.start + bisect_left(sizes, True, key=lambda n: expected_width(frame, n) <= width)
