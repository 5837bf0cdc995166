from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset
from datasets.versions.drafts import MOVED, draft_of, draft_stamp
from datasets.versions.flagging import drafted_message
from datasets.versions.publishing import publish
from datasets.versions.rollback import draft_rollback


def start_publishing(
    *, dataset: Dataset, stamp: str, note: str, by: User, kind: str = "publish", **more: Any
) -> Job:
    """The job publishes the draft that the stamp names, or none. No stamp names it as it is now."""
    if stamp not in ("", now := draft_stamp(dataset)):
        raise UserError(MOVED)
    if not draft_of(dataset).exists():
        raise UserError(f"The draft of {dataset.name} is empty.")
    title = f"Publishing {dataset.name}, version {dataset.version + 1}"
    arguments = {"dataset_pk": dataset.pk, "after": dataset.version, "note": note, "stamp": now}
    return running.start(kind, title=title, by=by, **arguments, **more)


@job("publish")
def publish_draft(
    *, dataset_pk: int, after: int, note: str, stamp: str = "", by: User | None, progress: Progress
) -> dict[str, Any]:
    dataset = Dataset.objects.get(pk=dataset_pk)
    # Resumed after a crash, it must not go on to publish someone's newer draft.
    done = dataset.changes.filter(version__number__gt=after)
    if not (done.filter(pk=stamp.partition("-")[2]) if stamp else done).exists():
        publish(dataset=dataset, note=note, stamp=stamp, by=by, progress=progress)
    return {"url": dataset.get_absolute_url(), "message": f"Published version {dataset.version}."}


def start_rolling_back(*, dataset: Dataset, number: int, by: User) -> Job:
    if number == 1:
        raise UserError("The first version cannot be rolled back.")
    title = f"Reversing version {number} of {dataset.name}"
    return running.start("roll_back", title=title, by=by, dataset_pk=dataset.pk, number=number)


@job("roll_back")
def roll_back(
    *, dataset_pk: int, number: int, by: User | None, progress: Progress
) -> dict[str, Any]:
    dataset = Dataset.objects.get(pk=dataset_pk)
    done = draft_rollback(dataset=dataset, number=number, by=by, progress=progress)
    url = reverse("dataset-draft", args=[dataset_pk])
    return {"url": url, "message": drafted_message(done.drafted)}
