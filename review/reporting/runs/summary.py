"""The figures that every page, command and report gives for a run."""

from collections.abc import Sequence
from typing import Any

from evaluation.runs.models import Run
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.moments import one_moment_of
from review.ledger.verdicts.selectors import tallies_of
from review.reporting.runs.cautions import OLDER_SCORER, cautions
from review.reporting.runs.figures import figures_from
from review.reporting.runs.reweighting import reweighted
from review.reporting.runs.slices import counts_by
from review.reporting.runs.spreads import spread_of
from review.reviewing.audits.headline import audited_figures
from review.reviewing.checking.status import is_checked
from review.reviewing.judge.counts import judge_counts


def summarise(run: Run, tallies: Sequence[Tally] | None = None) -> dict[str, Any]:
    """Pass the run's `tallies` where they are at hand."""
    with one_moment_of([run]):
        return _summary(run, tallies_of(run) if tallies is None else tallies)


def _summary(run: Run, tallies: Sequence[Tally]) -> dict[str, Any]:
    assert run.scoring, "only a scored run has figures"
    audited, spread = audited_figures(run), spread_of(run.scoring)
    groups = counts_by(tallies, "source_dataset", "category") if spread.mix else {}
    scorer = {
        "checked": is_checked(run.dataset_id),
        "outdated": run.scoring.is_outdated,
        "notice": OLDER_SCORER if run.scoring.is_outdated else None,
        "paragraphs": spread.uncalibrated,
    }
    return {
        "run": run.name,
        "dataset": run.dataset.name,
        "version": run.scoring.version.number,
        "profile": run.scoring.profile,
        **figures_from(Counts.of(tallies), judge_counts(run), audited, scorer),
        "scorer": scorer,
        "reweighted": reweighted(groups, spread.mix),
        "scorecard": _scorecard(run),
        "warnings": cautions(run, spread, audited),
    }


def _scorecard(run: Run) -> dict[str, Any]:
    if not run.dataset.scorecards.exists():
        return {}
    from review.reviewing.audits.marking import scorecard_of  # NumPy is slow to load

    return scorecard_of(run)
