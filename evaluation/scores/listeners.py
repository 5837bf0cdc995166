from typing import Any

from django.dispatch import receiver

from capbench_site.accounts.models import User
from capbench_site.jobs import running
from datasets.tasks.models import Dataset, Version
from datasets.versions.signals import tolerance_changed, version_published
from evaluation.runs.models import Run


@receiver(version_published)
def score_against_the_new_version(*, version: Version, **_: Any) -> None:
    if Run.ready.filter(dataset=version.dataset_id, pinned=False).exists():
        title = f"Scoring runs against {version.dataset.name}, version {version.number}"
        running.start("catch_up", title=title, by=version.by, dataset_pk=version.dataset_id)


@receiver(tolerance_changed)
def score_with_the_new_tolerance(*, dataset: Dataset, by: User | None, **_: Any) -> None:
    title = f"Scoring the runs of {dataset.name} with its new tolerance"
    running.start("apply_tolerance", title=title, by=by, dataset_pk=dataset.pk)
