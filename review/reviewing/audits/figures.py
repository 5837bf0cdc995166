"""All that an audit says of one run, as plain JSON. No Django."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.design import KNOWN, Design
from review.reviewing.audits.estimating import (
    CORRECT,
    CRITICAL,
    EXCLUDED,
    INCORRECT,
    UNDECIDED,
    Survey,
    correctness,
    critical_rate,
    occurrence,
)
from review.reviewing.audits.wording import why_they_differ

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
    design: Design, labels: Labels, *, audit: int, criteria: Criteria, pass_rate: float | None
) -> dict[str, Any] | None:
    """None until the first task of the sample is decided."""
    survey = Survey.of(design, labels.people)
    if not survey.has_estimate:
        return None
    accuracy = survey.mean(correctness(design, labels.people))
    figures = {
        **accuracy._asdict(),
        **progress_of(survey),
        "audit": audit,
        "too_few": accuracy.high - accuracy.low > WIDEST_TELLING,
        "metric_errors": _metric_errors(survey, labels, accuracy.estimate, pass_rate),
        "critical": _critical(survey, labels),
    }
    sentence = why_they_differ(figures, pass_rate)
    return {**figures, "sentence": sentence, "criteria": criteria.against(figures)}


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
    return {"count": int(found.sum()), **critical_rate(survey, labels.people)._asdict()}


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
