"""An audited estimate for each aspect of a scorecard, from the audit's own sample. No Django."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from review.ledger.marks.figures import Marks, number_of, shares_of
from review.ledger.scorecards.aspects import Aspect
from review.reviewing.audits.design import OUTSIDE, Design
from review.reviewing.audits.estimating import (
    CORRECT,
    CRITICAL,
    DIGITS,
    INCORRECT,
    Estimate,
    Quantity,
    Survey,
    difference,
)
from review.reviewing.audits.figures import WIDEST_TELLING
from review.reviewing.audits.leading import leading

MOSTLY = 0.95  # a judge that marked only some results may have been given the sample itself
_FEWEST_TO_WEIGH = 6  # labels, in each half of the sample


class Marked(NamedTuple):
    """One run in one audit. Every marked result has a row of its own in the design."""

    design: Design
    labels: np.ndarray
    marks: Mapping[int, Marks]  # by row


class Measure(NamedTuple):
    """A number from 0 to 1 for each row; NaN where nobody has given one."""

    people: np.ndarray
    judge: np.ndarray


def with_estimates(
    figures: Mapping[str, Any], aspects: Sequence[Aspect], audits: Mapping[int, Marked]
) -> dict[str, Any]:
    """The scorecard's figures, each with `audited`. `audits`: by number, bar the withdrawn."""
    newest_first = sorted(audits, reverse=True)

    def audited(aspect: Aspect) -> dict[str, Any] | None:
        found = ((audited_aspect(aspect, audits[number]), number) for number in newest_first)
        return leading([{**each, "audit": number} for each, number in found if each])

    return {a.name: {**figures[a.name], "when": a.when, "audited": audited(a)} for a in aspects}


def audited_aspect(aspect: Aspect, marked: Marked) -> dict[str, Any] | None:
    """None until the sample's first task has a mark. Free text has no estimate."""
    measures = _measures(aspect, marked)
    if not measures:
        return None
    survey = _survey(aspect, marked, next(iter(measures.values())))
    means = {name: _mean(aspect, marked.labels, survey, each) for name, each in measures.items()}
    found = {name: mean for name, mean in means.items() if mean}
    if not (found and survey.has_estimate):
        return None
    own, (low, high) = found.pop(None, None), _ends(aspect)
    scaled = [round(low + (high - low) * end, DIGITS) for end in own] if own else [None] * 3
    widest = max(mean.high - mean.low for mean in ([own] if own else found.values()))
    return {
        **dict(zip(Estimate._fields, scaled, strict=True)),
        "judged": len(survey.start),
        "size": len(survey.sample),
        "finished": len(survey.start) == len(survey.sample),
        "too_few": widest > WIDEST_TELLING,
        "width": round(widest, DIGITS),
        "with_judge": aspect.when == "always" and _guides(survey, next(iter(measures.values()))),
        "shares": {
            name: {k: round(v, DIGITS) for k, v in m._asdict().items()} for name, m in found.items()
        },
    }


def aspect_difference(aspect: Aspect, first: Marked, second: Marked) -> dict[str, Any] | None:
    """The second run's mean minus the first's. Their designs have the same rows."""
    if not aspect.is_numeric or aspect.when != "always":
        return None
    sides = [(side, _measures(aspect, side)[None]) for side in (first, second)]
    one, other = (_survey(aspect, *side) for side in sides)
    survey, (low, high) = one.paired_with(other), _ends(aspect)
    if not survey.has_estimate:
        return None
    gap = survey.mean(
        difference(*(_quantity(survey, measure) for _, measure in sides)), whole_numbers=False
    )
    return {
        **{name: round((high - low) * end, DIGITS) for name, end in gap._asdict().items()},
        "judged": len(survey.start),
        "finished": len(survey.start) == len(survey.sample),
        "too_few": gap.high - gap.low > WIDEST_TELLING,
    }


def _ends(aspect: Aspect) -> tuple[float, float]:
    return (aspect.values[0], aspect.values[-1]) if aspect.kind == "scale" else (0, 1)


def _measures(aspect: Aspect, marked: Marked) -> dict[str | None, Measure]:
    """Under None its mean, where it has one; else the share of each option."""
    size, (low, high) = len(marked.labels), _ends(aspect)
    names: Sequence[str | None] = [None] if aspect.is_numeric else aspect.values
    found = {name: Measure(np.full(size, np.nan), np.full(size, np.nan)) for name in names}
    for row, marks in marked.marks.items():
        for by_judge in (False, True):
            if (number := number_of(aspect, marks, judge=by_judge)) is not None:
                found[None][by_judge][row] = (number - low) / (high - low)
            elif (shares := shares_of(aspect, marks, judge=by_judge)) is not None:
                for name in names:
                    found[name][by_judge][row] = shares.get(str(name), 0)
    return found


def _survey(aspect: Aspect, marked: Marked, measure: Measure) -> Survey:
    """A task is done once it has a mark, or a decision by which the aspect is not asked of it."""
    done = ~np.isnan(measure.people)
    if aspect.when == "incorrect":
        done = (marked.labels == CORRECT) | (done & np.isin(marked.labels, (INCORRECT, CRITICAL)))
    return replace(Survey.of(marked.design, marked.labels), decided=done)


def _mean(aspect: Aspect, labels: np.ndarray, survey: Survey, measure: Measure) -> Estimate | None:
    if aspect.when == "incorrect":
        return among_errors(survey, labels, measure.people)
    return (
        survey.mean(_quantity(survey, measure), whole_numbers=False)
        if survey.has_estimate
        else None
    )


def _quantity(survey: Survey, measure: Measure) -> Quantity:
    known, seen = ~np.isnan(measure.people), measure.people[survey.start]
    guess = np.full(len(known), seen.mean() if len(seen) else 0.5)
    if _guides(survey, measure):
        guess = np.clip(guess + _weighed(survey, measure), 0, 1)
    return Quantity(np.where(known, measure.people, 0), np.where(known, measure.people, 1), guess)


def _guides(survey: Survey, measure: Measure) -> bool:
    marked = survey.count(~np.isnan(measure.judge) & (survey.strata != OUTSIDE))
    return len(survey.start) >= 2 * _FEWEST_TO_WEIGH and marked >= MOSTLY * survey.frame


def _weighed(survey: Survey, measure: Measure) -> np.ndarray:
    """The judge's marks about their mean, each weighed by how well such marks foretell people's.

    Each half of the sample gets the weight that the other half gives, so no label tunes its own
    guess. A useless judge gets no weight, and costs no width.
    """
    marked = ~np.isnan(measure.judge) & (survey.strata != OUTSIDE)
    said = np.where(marked, measure.judge - measure.judge[marked].mean(), 0)
    halves = survey.start[0::2], survey.start[1::2]
    slopes = [_slope(said[half], measure.people[half], survey.strata[half]) for half in halves]
    weights = np.full(len(said), np.mean(slopes))
    weights[halves[0]], weights[halves[1]] = slopes[1], slopes[0]
    return np.asarray(weights * said)


def _slope(said: np.ndarray, truth: np.ndarray, strata: np.ndarray) -> float:
    """Within strata, since what lies between them is known without a judge."""
    sizes = np.bincount(strata).clip(min=1)
    x, y = (values - (np.bincount(strata, values) / sizes)[strata] for values in (said, truth))
    return float(np.clip(x @ y / (x @ x), 0, 1)) if x @ x > 1e-12 else 0.0


def among_errors(survey: Survey, labels: np.ndarray, values: np.ndarray) -> Estimate | None:
    """The mean over incorrect results, such as a cause's share of all errors.

    It is a ratio of two totals. Its error is that of the run's mean where every correct result
    stands in with the ratio itself, spread over the errors alone.
    """
    wrong, nothing = np.isin(labels, (INCORRECT, CRITICAL)), np.zeros(len(labels))
    counted = wrong & survey.decided

    def total(known: np.ndarray) -> float:
        return survey.mean(
            Quantity(known * 1.0, np.where(survey.decided, known, 1), nothing)
        ).estimate

    if not survey.has_estimate or not (errors := total(counted)):
        return None
    ratio = min(1.0, total(np.where(counted, values, 0)) / errors)
    own = np.where(counted, values, ratio)
    least, most = (np.where(survey.decided, own, end) for end in (0, 1))
    mean = survey.mean(Quantity(least, most, nothing + ratio), whole_numbers=False)
    below, above = ((mean.estimate - mean.low) / errors, (mean.high - mean.estimate) / errors)
    return Estimate(ratio, max(0.0, ratio - below), min(1.0, ratio + above))
