from typing import Any

from django.dispatch import receiver

from capbench_site.jobs import running
from datasets.versions.models import Version
from datasets.versions.signals import version_published
from evaluation.runs.models import Run


@receiver(version_published)
def score_against_the_new_version(*, version: Version, **_: Any) -> None:
    if Run.ready.filter(dataset=version.dataset_id, pinned=False).exists():
        title = f"Scoring runs against {version.dataset.name}, version {version.number}"
        running.start("catch_up", title=title, by=version.by, dataset_pk=version.dataset_id)
