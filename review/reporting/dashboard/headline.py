"""The one number, how far to trust it, and the ratings, in words. Pages and files share them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.core.wording import counted, percent
from review.ledger.verdicts.counts import Counts
from review.reporting.runs.figures import leading_audit
from review.reporting.runs.wording import why_not_rated

Summary = Mapping[str, Any]

AFTER_REVIEW = "Accuracy after review"
_CAPABILITIES = {
    "Strong": ("good", "Audited accuracy is 85% or more."),
    "Moderate-Strong": ("accent", "Audited accuracy is between 70% and 85%."),
    "Mixed": ("warn", "Audited accuracy is between 50% and 70%."),
    "Weak": ("bad", "Audited accuracy is under 50%."),
    None: ("", ""),
}
_RELIABILITIES = {"High": "good", "Medium": "warn", "Low": "bad"}
_POSTURES = {
    "Directionally Reliable": ("good", "The figure can guide a decision."),
    "Targeted Review Recommended": ("warn", "Read the weak spots before you rely on the figure."),
    "Interpret With Caution": ("bad", "Mend the measurement before you draw conclusions."),
}


@dataclass(frozen=True)
class Headline:
    label: str
    figure: str
    margin: str
    standing: str
    tone: str
    trust: str


@dataclass(frozen=True)
class Rating:
    label: str
    value: str
    tone: str
    reasons: list[str]
    term: str  # the method's own


def interval(figures: Mapping[str, Any]) -> str:
    return f"{percent(figures['low'])} to {percent(figures['high'])}"


def headline_of(
    summary: Summary, counts: Counts, *, calibrated: bool, audit: Summary | None
) -> Headline:
    if audited := leading_audit(summary):
        return _audited(audited, traffic=bool(counts.open_tasks))
    figure, sources = percent(summary["adjudicated_rate"]), summary["verdict_sources"]
    which = " with a reference" if counts.undecided else ""
    margin = f"{counts.rated_correct:,} of {counts.rated:,}{which} correct" if counts.rated else ""
    if not (counts.graded or counts.undecided):
        trust = "Every result is excluded or unscored, so there is nothing to rate."
        return Headline(AFTER_REVIEW, figure, "", "No verdicts", "bad", trust)
    if sources["human"] + sources["reused"] == counts.graded + counts.undecided:
        trust = "People decided every one of these results."
        return Headline(AFTER_REVIEW, figure, margin, "Fully reviewed", "good", trust)
    standing, trust = (
        "Not audited",
        "People have checked no random sample, so there is no interval.",
    )
    if audit and not audit["finished"]:
        standing = "Audit under way"
        trust = (
            f"With {audit['judged']:,} of {audit['size']:,} judged, it is too early to estimate."
        )
    if alone := sources["metric"]:
        trust += f" Automatic scoring alone gave {alone:,} of the verdicts"
        wrong = round(counts.expected_misjudged) if calibrated else 0
        trust += f", and is likely mistaken on about {wrong:,}." if wrong else "."
    if counts.undecided:
        trust = f"{_of_open_tasks(counts)} {trust}"
    return Headline(AFTER_REVIEW, figure, margin, standing, "warn", trust)


def _of_open_tasks(counts: Counts) -> str:
    said = f"{counted(counts.open_tasks, 'result has', 'results have')} no reference, and no rate"
    if decided := counts.open_tasks - counts.undecided:
        return f"{said}: the {decided:,} decided so far need not be typical of the rest."
    return f"{said} until an audit gives one."


def _audited(audited: Mapping[str, Any], *, traffic: bool) -> Headline:
    exact = audited["low"] == audited["high"]
    margin = "Exact: people decided every result" if exact else f"95% interval {interval(audited)}"
    if audited["finished"]:
        label, standing, tone = "Audited accuracy", "Audit finished", "good"
        basis = f"The sample is a random {audited['judged']:,} of {audited['frame']:,} results."
    else:
        label, standing, tone = "Audited accuracy, so far", "Audit under way", "accent"
        basis = f"It rests on the first {audited['judged']:,} of a sample of {audited['size']:,}."
    trust = [*([] if exact else [basis]), audited["sentence"]]
    if traffic:
        trust.append(f"For the traffic that they came from: {interval(audited['population'])}.")
    return Headline(label, percent(audited["estimate"]), margin, standing, tone, " ".join(trust))


def ratings_of(summary: Summary) -> list[Rating]:
    capability, reliability, posture = (
        summary[name] for name in ("capability", "reliability", "posture")
    )
    able, meaning = _CAPABILITIES[capability]
    if not capability:
        meaning = why_not_rated(summary)
    elif not leading_audit(summary):
        meaning = (
            f"From {percent(summary['adjudicated_rate'])} accuracy after review, and a mean score "
            f"of {summary['adjudicated_mean_score']:.3f} with decisions included."
        )
    trust, sound = _POSTURES[posture][1], "No check of the measurement raised a concern."
    if not capability and summary["reliability"] != "Low":
        trust = "There is no rating to rely on yet."
        sound = "Nothing has gone wrong, but little has been measured."
    reasons = summary["reliability_reasons"] or [sound]
    return [
        Rating("How good the model is", capability or "Not rated", able, [meaning], "Capability"),
        Rating(
            "How sound the measurement is",
            reliability,
            _RELIABILITIES[reliability],
            reasons,
            "Reliability",
        ),
        Rating(
            "How far to trust it",
            posture,
            _POSTURES[posture][0],
            [trust],
            "Posture",
        ),
    ]
