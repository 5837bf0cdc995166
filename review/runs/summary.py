"""The figures that every page, command and report gives for a run."""

from typing import Any

from evaluation.runs.models import Run
from review.audits.headline import audited_figures
from review.judge.policy import judge_counts
from review.runs import ratings
from review.runs.counts import Counts
from review.verdicts.models import Source, Tally


def counts_of(run: Run) -> Counts:
    return Counts.of(Tally.objects.filter(run=run))


def summarise(run: Run) -> dict[str, Any]:
    assert run.scoring, "only a scored run has figures"
    counts, audited, judge = counts_of(run), audited_figures(run), judge_counts(run)
    concerns = list(ratings.concerns(counts, judge, audited))
    capability = ratings.capability(counts, audited)
    reliability = ratings.reliability(sum(concern.points for concern in concerns))
    return {
        "run": run.name,
        "dataset": run.dataset.name,
        "version": run.scoring.version.number,
        "profile": run.scoring.profile,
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
        "verdict_sources": {source: counts.sources[source] for source in Source.values},
        "flags": dict(sorted(counts.flags.items())),
        "judge": judge,
    }
