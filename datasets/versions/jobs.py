from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset
from datasets.versions.flagging import drafted_message
from datasets.versions.publishing import publish
from datasets.versions.rollback import draft_rollback


@job("publish")
def publish_draft(
    *, dataset_pk: int, after: int, note: str, by: User | None, progress: Progress
) -> dict[str, Any]:
    dataset = Dataset.objects.get(pk=dataset_pk)
    # Resumed after a crash, it must not go on to publish someone's newer draft.
    if not dataset.versions.filter(number__gt=after, changes__isnull=False).exists():
        publish(dataset=dataset, note=note, by=by, progress=progress)
    return {"url": dataset.get_absolute_url(), "message": f"Published version {dataset.version}."}


@job("roll_back")
def roll_back(
    *, dataset_pk: int, number: int, by: User | None, progress: Progress
) -> dict[str, Any]:
    dataset = Dataset.objects.get(pk=dataset_pk)
    done = draft_rollback(dataset=dataset, number=number, by=by, progress=progress)
    url = reverse("dataset-draft", args=[dataset_pk])
    return {"url": url, "message": drafted_message(done.drafted)}
