"""The one number, how far to trust it, and the ratings, in words. Pages and files share them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.templatetags.pages import percent
from review.ledger.verdicts.counts import Counts
from review.reporting.runs.figures import leading_audit

Summary = Mapping[str, Any]

AFTER_REVIEW = "Accuracy after review"
_CAPABILITIES = {
    "Strong": ("good", "Audited accuracy is 85% or more."),
    "Moderate-Strong": ("accent", "Audited accuracy is between 70% and 85%."),
    "Mixed": ("warn", "Audited accuracy is between 50% and 70%."),
    "Weak": ("bad", "Audited accuracy is under 50%."),
    None: ("", "No result has a verdict."),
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
        return _audited(audited)
    figure, sources = percent(summary["adjudicated_rate"]), summary["verdict_sources"]
    margin = f"{counts.correct:,} of {counts.graded:,} correct"
    if not counts.graded:
        trust = "Every result is excluded or unscored, so there is nothing to rate."
        return Headline(AFTER_REVIEW, figure, "", "No verdicts", "bad", trust)
    if sources["human"] + sources["reused"] == counts.graded:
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
    return Headline(AFTER_REVIEW, figure, margin, standing, "warn", trust)


def _audited(audited: Mapping[str, Any]) -> Headline:
    exact = audited["low"] == audited["high"]
    margin = "Exact: people decided every result" if exact else f"95% interval {interval(audited)}"
    if audited["finished"]:
        label, standing, tone = "Audited accuracy", "Audit finished", "good"
        basis = f"The sample is a random {audited['judged']:,} of {audited['frame']:,} results."
    else:
        label, standing, tone = "Audited accuracy, so far", "Audit under way", "accent"
        basis = f"It rests on the first {audited['judged']:,} of a sample of {audited['size']:,}."
    trust = audited["sentence"] if exact else f"{basis} {audited['sentence']}"
    return Headline(label, percent(audited["estimate"]), margin, standing, tone, trust)


def ratings_of(summary: Summary) -> list[Rating]:
    capability, reliability, posture = (
        summary[name] for name in ("capability", "reliability", "posture")
    )
    able, meaning = _CAPABILITIES[capability]
    if capability and not summary["audited"]:
        meaning = (
            f"From {percent(summary['adjudicated_rate'])} accuracy after review, and a mean score "
            f"of {summary['adjudicated_mean_score']:.3f} with decisions included."
        )
    reasons = summary["reliability_reasons"] or ["No check of the measurement raised a concern."]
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
            [_POSTURES[posture][1]],
            "Posture",
        ),
    ]
