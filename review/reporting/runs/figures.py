"""The part of a summary that follows from counts alone. No Django."""

from collections.abc import Mapping
from typing import Any

from review.ledger.verdicts.counts import SOURCES, Counts
from review.reporting.runs import ratings
from review.reviewing.audits.leading import telling


def figures_from(
    counts: Counts,
    judge: Mapping[str, int],
    audited: Mapping[str, Any] | None,
    scorer: Mapping[str, Any] | None = None,
    *,
    first_release: bool = False,
) -> dict[str, Any]:
    """`first_release`: as 0.1.0 rated, where even an audit's first label set the capability."""
    concerns = list(ratings.concerns(counts, judge, audited))
    capability = ratings.capability(counts, audited if first_release else telling(audited))
    if scorer and not telling(audited) and ratings.rests_on_unchecked_paragraphs(counts, scorer):
        capability = None
    reliability = ratings.reliability(sum(concern.points for concern in concerns))
    return {
        "results": counts.results,
        "excluded": counts.excluded,
        "unscored": counts.unscored,
        "undecided": counts.undecided,
        "open_tasks": counts.open_tasks,
        "rated": counts.rated,
        "flagged": counts.flagged,
        "mean_score": counts.mean_score,
        "pass_rate": counts.pass_rate,
        "adjudicated_rate": counts.adjudicated_rate,
        "adjudicated_mean_score": counts.adjudicated_mean_score,
        "audited": audited,
        "capability": capability,
        "reliability": reliability,
        "reliability_reasons": [concern.reason for concern in concerns],
        "posture": ratings.posture(capability, reliability),
        "queued": counts.open,
        "escalated": counts.escalated,
        "critical": counts.critical,
        "verdict_sources": {source: counts.sources[source] for source in SOURCES},
        "flags": dict(sorted(counts.flags.items())),
        "judge": judge,
    }


def leading_audit(summary: Mapping[str, Any]) -> Mapping[str, Any] | None:
    return telling(summary["audited"])
