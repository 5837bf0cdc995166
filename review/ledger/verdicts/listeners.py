from typing import Any

from django.dispatch import receiver

from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from datasets.versions.models import Version
from datasets.versions.signals import version_published
from evaluation.runs.models import Run
from evaluation.scores.models import Scoring
from evaluation.scores.signals import run_scored
from review.ledger.verdicts.scorings import follow


@receiver(run_scored)
def follow_the_new_scores(*, scoring: Scoring, progress: Progress, **_: Any) -> None:
    follow(scoring, progress)


@receiver(version_published)
def apply_exclusions(*, version: Version, **_: Any) -> None:
    """An excluded task is out for every run alike, also for one that is not scored again."""
    if version.revised and Run.objects.filter(dataset=version.dataset_id).exists():
        running.start("apply_version", by=version.by, version_pk=version.pk)
