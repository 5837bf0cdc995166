from typing import Any

from django.db import connection
from django.dispatch import receiver

from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from datasets.tasks.models import Version
from datasets.versions.signals import version_published
from evaluation.asking.signals import refilling
from evaluation.runs.models import Result, Run
from evaluation.scores.models import Scoring
from evaluation.scores.signals import run_scored
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import BlindCase
from review.ledger.verdicts.scorings import follow


@receiver(run_scored)
def follow_the_new_scores(*, scoring: Scoring, progress: Progress, **_: Any) -> None:
    follow(scoring, progress)


@receiver(version_published)
def apply_exclusions(*, version: Version, **_: Any) -> None:
    """An excluded task is out for every run alike, also for one that is not scored again."""
    if version.revised and Run.objects.filter(dataset=version.dataset_id).exists():
        running.start("apply_version", by=version.by, version_pk=version.pk)


@receiver(refilling)
def keep_what_was_ruled_on(*, run: Run, **_: Any) -> set[int]:
    """A decision or an audit must never come to stand for an answer that it did not see."""
    if connection.in_atomic_block:
        lock_dataset(run.dataset_id)
    failed = {"result__run": run, "result__status": Result.Status.FAILED}
    decided = Decision.objects.filter(**failed).values_list("result_id", flat=True)
    return {*decided, *BlindCase.objects.filter(**failed).values_list("result_id", flat=True)}
