from collections.abc import Mapping
from typing import Any

from django.db import transaction
from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from datasets.browsing.lookup import dataset_or_404
from datasets.reading.limits import MAX_LABEL_CHARS
from datasets.tasks.models import Dataset
from datasets.versions.drafts import (
    MOVED,
    Edit,
    discard_changes,
    draft_changes,
    draft_of,
    draft_stamp,
)
from datasets.versions.jobs import start_publishing, start_rolling_back
from datasets.versions.models import Change
from review.api.change_values import DESCRIPTION, check_value
from review.api.errors import Conflict
from review.api.given import MOST_AT_ONCE, Given, Object, Text
from review.api.operations import Call, operation
from review.api.paging import Paged, page, page_of
from review.api.resources.datasets import version_or_404
from review.api.resources.jobs import STARTS_A_JOB
from review.api.resources.tasks import tasks_named
from review.api.shapes import CountSerializer, person, show_count
from review.ledger.verdicts.keeping import lock_dataset


class DraftSerializer(serializers.Serializer):
    changes = serializers.IntegerField()
    stamp = serializers.CharField(help_text="It changes whenever the draft does.")


class ChangeSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    task_id = serializers.CharField(source="task.task_id", allow_null=True)
    kind = serializers.ChoiceField(Change.Kind.values)
    value = serializers.DictField()
    reason = serializers.CharField()
    origin = serializers.CharField(help_text="Such as `proposal:12`.")
    by = person()
    at = serializers.DateTimeField()


class NewChange(Given):
    task_id = Text(MAX_LABEL_CHARS, required=False, help_text="For every kind but `add_task`.")
    kind = serializers.ChoiceField(Change.Kind.values)
    value = Object(help_text=f"{DESCRIPTION} `clear_flag`: `{{flag}}`.")
    reason = Text(2000, default="")


class NewChanges(Given):
    changes = serializers.ListField(child=NewChange(), min_length=1, max_length=MOST_AT_ONCE)

    example = {"changes": [{"task_id": "t1", "kind": "accept_answer", "value": {"text": "Austen"}}]}


class Stamped(Given):
    stamp = Text(
        50, required=False, help_text="The draft's. If that has moved on, nothing is done."
    )


class Discarding(Stamped):
    task_id = Text(MAX_LABEL_CHARS, required=False, help_text="Only this task's changes.")


class Publishing(Stamped):
    note = Text(2000, default="")

    example = {"note": "Accept surnames"}


def _check_stamp(dataset: Dataset, given: Mapping[str, Any]) -> None:
    if "stamp" in given and given["stamp"] != draft_stamp(dataset):
        raise Conflict(MOVED)


@operation(Role.CURATOR, gives=DraftSerializer)
def get_draft(call: Call, pk: int) -> dict[str, Any]:
    """How many changes wait in a dataset's draft."""
    dataset = dataset_or_404(pk)
    return {"stamp": draft_stamp(dataset), "changes": draft_of(dataset).count()}


@operation(Role.CURATOR, takes=Discarding, gives=CountSerializer, shown_by=show_count)
@transaction.atomic
def discard_draft(call: Call, pk: int) -> int:
    """Discard the draft, or one task's part of it."""
    dataset = lock_dataset(dataset_or_404(pk).pk)
    _check_stamp(dataset, call.given)
    changes = draft_of(dataset)
    if name := call.given.get("task_id"):
        changes = changes.filter(task__task_id=name) | changes.filter(
            task=None, value__task_id=name
        )
    return discard_changes(dataset=dataset, changes=changes, by=call.user)


@operation(Role.CURATOR, takes=Paged, gives=page_of(ChangeSerializer))
def list_changes(call: Call, pk: int) -> dict[str, Any]:
    """List the draft's changes."""
    return page(call, draft_of(dataset_or_404(pk)).select_related("task", "by"))


@operation(Role.VIEWER, takes=Paged, gives=page_of(ChangeSerializer))
def list_published_changes(call: Call, pk: int, number: int) -> dict[str, Any]:
    """List the changes that a version published."""
    return page(call, version_or_404(pk, number).changes.select_related("task", "by"))


@operation(Role.CURATOR, takes=NewChanges, gives=CountSerializer, status=201, shown_by=show_count)
def add_changes(call: Call, pk: int) -> int:
    """Add changes to the draft, all or none."""
    dataset, changes = dataset_or_404(pk), call.given["changes"]
    if any(("task_id" in one) == (one["kind"] == Change.Kind.ADD_TASK) for one in changes):
        raise UserError("Each change needs a task_id, except add_task, whose value holds the task.")
    for one in changes:
        check_value(one["kind"], one["value"])
    tasks = tasks_named(dataset, [one["task_id"] for one in changes if "task_id" in one])
    edits = [
        Edit(tasks.get(one.get("task_id")), one["kind"], one["value"], one["reason"])
        for one in changes
    ]
    return len(draft_changes(dataset=dataset, edits=edits, by=call.user))


@operation(Role.CURATOR, takes=Publishing, **STARTS_A_JOB)
def publish_draft(call: Call, pk: int) -> int:
    """Publish the draft as a version.

    The job is done once the runs that follow the dataset are scored against it.
    """
    dataset = dataset_or_404(pk)
    _check_stamp(dataset, call.given)
    stamp, note = call.given.get("stamp", ""), call.given["note"].strip()
    return start_publishing(dataset=dataset, stamp=stamp, note=note, by=call.user).pk


@operation(Role.CURATOR, **STARTS_A_JOB)
def roll_back(call: Call, pk: int, number: int) -> int:
    """Draft the reverse of a version."""
    dataset = version_or_404(pk, number).dataset
    return start_rolling_back(dataset=dataset, number=number, by=call.user).pk
