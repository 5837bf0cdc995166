"""The part of a summary that follows from counts alone. No Django."""

from collections.abc import Mapping
from typing import Any

from review.ledger.verdicts.counts import SOURCES, Counts
from review.reporting.runs import ratings


def figures_from(
    counts: Counts, judge: Mapping[str, int], audited: Mapping[str, Any] | None
) -> dict[str, Any]:
    concerns = list(ratings.concerns(counts, judge, audited))
    capability = ratings.capability(counts, audited)
    reliability = ratings.reliability(sum(concern.points for concern in concerns))
    return {
        "results": counts.results,
        "excluded": counts.excluded,
        "unscored": counts.unscored,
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
    """The audited figures, once they are more than the metric's guesses and can lead a page."""
    audited: Mapping[str, Any] | None = summary["audited"]
    return None if audited and audited.get("too_few") and not audited["finished"] else audited
