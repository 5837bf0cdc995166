"""The audited difference between runs that were audited together."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from evaluation.runs.models import Run
from review.reviewing.audits.design import Design
from review.reviewing.audits.estimating import Estimate, Survey, correctness, difference, occurrence
from review.reviewing.audits.figures import WIDEST_TELLING, progress_of
from review.reviewing.audits.leading import leading
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.selectors import shared_audits
from review.reviewing.audits.standing import frozen, labels_of
from review.statistics.paired import mcnemar, paired_interval
from review.statistics.proportions import Interval, combined

Side = tuple[Design, np.ndarray]  # with its labels


def audited_difference(first: Run, second: Run, distinct: float = 1) -> dict[str, Any] | None:
    """The second's accuracy minus the first's. `distinct`: the share of tasks that are no copy."""
    audits = shared_audits([first, second])
    return leading([differences_of(parts, distinct=distinct)[0, 1] for parts in audits])


def differences_of(
    parts: Sequence[AuditedRun], *, tail: float = 0.025, distinct: float = 1
) -> dict[tuple[int, int], dict[str, Any] | None]:
    """For each pair of places in `parts`: the later run's accuracy minus the earlier one's."""
    sides = [(frozen(part)[1].design, labels_of(part).people) for part in parts]
    found = {}
    for (one, first), (other, second) in combinations(enumerate(sides), 2):
        gap = _difference(first, second, tail, distinct)
        if gap and not gap["finished"]:
            gap["last_finished"] = _last_finished(first, second, tail, distinct)
        found[one, other] = gap and {**gap, "audit": parts[0].audit_id}
    return found


def _last_finished(first: Side, second: Side, tail: float, distinct: float) -> Any:
    stages = list(zip(first[0].stages(), second[0].stages(), strict=True))[:-1]
    gaps = (_difference((a, first[1]), (b, second[1]), tail, distinct) for a, b in reversed(stages))
    return next((gap for gap in gaps if gap and gap["finished"]), None)


def _difference(first: Side, second: Side, tail: float, distinct: float) -> dict[str, Any] | None:
    survey = Survey.of(*first).paired_with(Survey.of(*second))
    if not survey.has_estimate:
        return None
    before, after = correctness(*first), correctness(*second)
    gap, change = survey.mean(difference(before, after), tail=tail), after.least - before.least
    changed = survey.decided & (change != 0)
    differing = survey.mean(occurrence(changed, survey.decided * 1)).estimate
    return {
        **gap._asdict(),
        **progress_of(survey),
        "too_few": gap.high - gap.low > WIDEST_TELLING,
        "baseline_rate": survey.mean(before).estimate,
        "candidate_rate": survey.mean(after).estimate,
        "regressions_found": int((changed & (change < 0) & (survey.strata > 0)).sum()),
        "last_finished": None,
        **_on_other_tasks(gap, differing, survey.frame * distinct, tail),
    }


def _on_other_tasks(gap: Estimate, differing: float, tasks: float, tail: float) -> dict[str, Any]:
    """An audit of every task is exact about them, and they are still only a sample of questions."""
    differing = min(1.0, max(differing, abs(gap.estimate)))
    fixes, regressions = (round(tasks * (differing + s * gap.estimate) / 2, 6) for s in (1, -1))
    drawn = paired_interval(max(fixes, 0), max(regressions, 0), tasks, 1 - 2 * tail)
    low, high = combined(gap.estimate, Interval(gap.low, gap.high), drawn)
    # The exact test has the last word, since the score interval is too bold on a few changes.
    beyond_noise = (low > 0 or high < 0) and mcnemar(fixes, regressions) < 2 * tail
    return {
        "population": {"low": max(low, -1.0), "high": min(high, 1.0)},
        "beyond_noise": beyond_noise,
    }
