"""What a reader should know before quoting a run's figures."""

from collections.abc import Iterator, Mapping
from typing import Any

from evaluation.runs.models import Run
from evaluation.scores.models import Scoring
from review.curation.drafting.authorship import own_tasks_warning
from review.reporting.runs.models import Spread
from review.reviewing.audits.leading import telling
from review.reviewing.audits.selectors import flattery

MUCH = 0.05  # of a run's results
OLDER_SCORER = (
    "An older scorer scored this run. Its scores stand, and it is scored again whole the next "
    "time that any of it is."
)


def suits_calibrated_qa(run: Run, spread: Spread) -> bool:
    return spread.would_differ >= max(1, MUCH * (run.result_count or 0))


def is_uncalibrated(run: Run, spread: Spread) -> bool:
    """Until weights have been fitted to the team's own decisions."""
    assert run.scoring
    many = spread.uncalibrated >= max(1, MUCH * (run.result_count or 0))
    return many and not run.scoring.config.get("weights")


def cautions(run: Run, spread: Spread, audited: Mapping[str, Any] | None) -> list[str]:
    assert run.scoring
    found: list[Any] = [own_tasks_warning(run)]
    if suits_calibrated_qa(run, spread):
        found.append(
            f"calibrated_qa would change the metric's verdict on {spread.would_differ:,} of "
            f"{run.result_count:,} results. short_answer_qa fails most right answers that come "
            "in a sentence."
        )
    if is_uncalibrated(run, spread):
        by_overlap = run.tally_set.filter(profile="long_reference_qa").exists()
        trouble = "fails most right answers" if by_overlap else "can be far too strict or too kind"
        advice = "Quote the audited figure." if telling(audited) else "Use a judge and an audit."
        found.append(
            f"{spread.uncalibrated:,} of {run.result_count:,} results have a passage as their "
            f"reference. There the metric {trouble}, and p_correct is uncalibrated until it has "
            f"been checked on your decisions. {advice}"
        )
    found += [*_of_the_scorer(run.scoring), audited and flattery(run, audited["audit"])]
    if (version := run.scoring.version.number) < run.dataset.version:
        found.append(
            f"The run is scored against version {version}; the dataset is now at version "
            f"{run.dataset.version}."
        )
    return [caution for caution in found if caution]


def _of_the_scorer(scoring: Scoring) -> Iterator[str]:
    if model := scoring.config.get("meaning_missing"):
        yield f"It was scored by words alone, since the model {model} could not be had."
    if scoring.config.get("defer_similarity"):
        yield "Semantic similarity is still being added. No verdict waits for it."
