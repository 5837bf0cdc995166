"""The figures that every page, command and report gives for a run."""

from collections.abc import Sequence
from typing import Any

from evaluation.runs.models import Run
from review.audits.headline import audited_figures
from review.judge.policy import judge_counts
from review.runs.cautions import cautions
from review.runs.counts import Counts
from review.runs.figures import figures_from
from review.runs.reweighting import reweighted
from review.runs.slices import counts_by
from review.runs.spreads import spread_of
from review.verdicts.models import Tally


def tallies_of(run: Run) -> list[Tally]:
    return list(Tally.objects.filter(run=run))


def counts_of(run: Run) -> Counts:
    return Counts.of(tallies_of(run))


def summarise(run: Run, tallies: Sequence[Tally] | None = None) -> dict[str, Any]:
    """Pass the run's `tallies` where they are at hand."""
    assert run.scoring, "only a scored run has figures"
    tallies = tallies_of(run) if tallies is None else tallies
    audited, spread = audited_figures(run), spread_of(run.scoring)
    groups = counts_by(tallies, "source_dataset", "category") if spread.mix else {}
    return {
        "run": run.name,
        "dataset": run.dataset.name,
        "version": run.scoring.version.number,
        "profile": run.scoring.profile,
        **figures_from(Counts.of(tallies), judge_counts(run), audited),
        "reweighted": reweighted(groups, spread.mix),
        "warnings": cautions(run, spread, audited),
    }
