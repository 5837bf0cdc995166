"""All that an audit says of one run, as plain JSON. No Django."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.design import KNOWN, Design
from review.reviewing.audits.estimating import (
    CORRECT,
    CRITICAL,
    DIGITS,
    EXCLUDED,
    INCORRECT,
    UNDECIDED,
    Estimate,
    Survey,
    correctness,
    critical_rate,
    occurrence,
)
from review.reviewing.audits.wording import why_they_differ
from review.statistics.proportions import Interval, combined, wilson
from review.statistics.sequential import later_tail

WIDEST_TELLING = 0.5  # under a wider interval, the estimate is mostly the metric's own guesses


@dataclass(frozen=True)
class Labels:
    """For each task of the frame: what people ruled, and what the metric says of those decided."""

    people: np.ndarray
    passed: np.ndarray


def label_of(verdict: str, source: str, critical: bool) -> int:
    if verdict == "excluded":
        return EXCLUDED
    if source not in ("human", "reused"):
        return UNDECIDED
    return CORRECT if verdict == "correct" else CRITICAL if critical else INCORRECT


def figures_of(
    design: Design,
    labels: Labels,
    *,
    audit: int,
    criteria: Criteria,
    pass_rate: float | None,
    open_tasks: bool = False,
) -> dict[str, Any] | None:
    """None until the first task of the sample is decided. `open_tasks`: some have no reference."""
    survey = Survey.of(design, labels.people)
    if not survey.has_estimate:
        return None
    accuracy = survey.mean(correctness(design, labels.people))
    errors = None if open_tasks else _metric_errors(survey, labels, accuracy.estimate, pass_rate)
    last = _last_finished(design, labels.people)
    figures = {
        **accuracy._asdict(),
        **progress_of(survey),
        "audit": audit,
        "too_few": accuracy.high - accuracy.low > WIDEST_TELLING,
        "population": population(accuracy, survey.frame),
        "extensions": len(design.earlier),
        "last_finished": None if survey.finished or not last else _stage(last, labels.people),
        "metric_errors": errors,
        "critical": _critical(survey, labels),
        "criteria": criteria.against(bounds_for_criteria(last, labels.people) if last else None),
    }
    return {**figures, "sentence": why_they_differ(figures, pass_rate)}


def population(found: Estimate, results: int) -> dict[str, float]:
    """For the traffic that the results were drawn from: the audit's error, and that draw's."""
    drawn = wilson(min(max(found.estimate, 0), 1) * results, results)
    low, high = combined(found.estimate, Interval(found.low, found.high), drawn)
    return {"low": round(max(low, 0.0), DIGITS), "high": round(min(high, 1.0), DIGITS)}


def _last_finished(design: Design, labels: np.ndarray) -> Design | None:
    """An extension that nobody finishes must not hide what the audit had found before it."""
    stages = ((stage, Survey.of(stage, labels)) for stage in reversed(design.stages()))
    return next((stage for stage, s in stages if s.finished and s.has_estimate), None)


def _stage(design: Design, labels: np.ndarray) -> dict[str, Any]:
    survey = Survey.of(design, labels)
    return {**survey.mean(correctness(design, labels))._asdict(), "judged": len(survey.sample)}


def bounds_for_criteria(design: Design, labels: np.ndarray) -> dict[str, Any]:
    """Each extension is another try at the criteria, so it faces wider bounds than the last."""
    survey, look = Survey.of(design, labels), len(design.earlier) + 1
    two_sided, one_sided = (0.025, 0.05) if look == 1 else (later_tail(look),) * 2
    accuracy = survey.mean(correctness(design, labels), tail=two_sided)
    return {**accuracy._asdict(), "critical": critical_rate(survey, labels, one_sided)._asdict()}


def progress_of(survey: Survey) -> dict[str, Any]:
    return {
        "judged": len(survey.start),
        "finished": survey.finished,
        "size": len(survey.sample),
        "frame": survey.frame,
        "known": survey.count(survey.strata == KNOWN),
    }


def _critical(survey: Survey, labels: Labels) -> dict[str, Any]:
    found = (labels.people == CRITICAL) & (survey.strata > 0)
    return {"count": survey.count(found), **critical_rate(survey, labels.people)._asdict()}


def _metric_errors(
    survey: Survey, labels: Labels, accuracy: float, pass_rate: float | None
) -> dict[str, Any]:
    right = labels.people == CORRECT
    passed_wrongly = labels.passed & np.isin(labels.people, (INCORRECT, CRITICAL))
    failed_wrongly = ~labels.passed & right
    # The rarer error is estimated, and the other follows, so that the two explain the gap exactly.
    gap = accuracy - (pass_rate or 0.0)
    rarer = passed_wrongly if gap >= 0 else failed_wrongly
    rate = survey.mean(occurrence(rarer, labels.people)).estimate
    start = survey.start
    return {
        "passed_wrongly": round(rate + max(0.0, -gap), 6),
        "failed_wrongly": round(rate + max(0.0, gap), 6),
        "sample": {
            "passed": int(labels.passed[start].sum()),
            "passed_wrongly": int(passed_wrongly[start].sum()),
            "failed": int((~labels.passed[start]).sum()),
            "failed_wrongly": int(failed_wrongly[start].sum()),
        },
    }
