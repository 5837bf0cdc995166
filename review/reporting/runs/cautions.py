"""What a reader should know before quoting a run's figures."""

from collections.abc import Mapping
from typing import Any

from evaluation.runs.models import Run
from review.curation.drafting.authorship import own_tasks_warning
from review.reporting.runs.models import Spread

MUCH = 0.05  # of a run's results


def suits_calibrated_qa(run: Run, spread: Spread) -> bool:
    return spread.would_differ >= max(1, MUCH * (run.result_count or 0))


def is_uncalibrated(run: Run, spread: Spread) -> bool:
    """Until weights have been fitted to the team's own decisions."""
    assert run.scoring
    many = spread.uncalibrated >= max(1, MUCH * (run.result_count or 0))
    return many and not run.scoring.config.get("weights")


def cautions(run: Run, spread: Spread, audited: Mapping[str, Any] | None) -> list[str]:
    assert run.scoring
    found = [own_tasks_warning(run)]
    if suits_calibrated_qa(run, spread):
        found.append(
            f"calibrated_qa would change the metric's verdict on {spread.would_differ:,} of "
            f"{run.result_count:,} results. short_answer_qa fails most right answers that come "
            "in a sentence."
        )
    if is_uncalibrated(run, spread):
        advice = "Quote the audited figure." if audited else "Use a judge and an audit."
        found.append(
            f"{spread.uncalibrated:,} of {run.result_count:,} results have a passage as their "
            "reference. There the metric fails most right answers, and p_correct is uncalibrated "
            f"until it has been checked on your decisions. {advice}"
        )
    if (version := run.scoring.version.number) < run.dataset.version:
        found.append(
            f"The run is scored against version {version}; the dataset is now at version "
            f"{run.dataset.version}."
        )
    return [caution for caution in found if caution]
