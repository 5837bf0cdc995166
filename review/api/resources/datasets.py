from typing import Any

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.models import Role, User
from capbench_site.core.names import LONGEST_NAME, clean_name
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Version
from datasets.versions import editing
from review.api import uploads
from review.api.given import Given, Text
from review.api.operations import Call, operation
from review.api.paging import Paged, narrowed, page, page_of
from review.api.resources.jobs import STARTS_A_JOB, start_import
from review.api.shapes import person


class DatasetSerializer(serializers.Serializer):
    """A dataset at its last version."""

    id = serializers.IntegerField(source="dataset_id")
    name = serializers.CharField(source="dataset.name")
    description = serializers.CharField(source="dataset.description")
    guidelines = serializers.CharField(source="dataset.guidelines")
    shown_columns = serializers.ListField(
        child=serializers.CharField(), source="dataset.shown_columns"
    )
    tolerance = serializers.FloatField(source="dataset.tolerance", allow_null=True)
    version = serializers.IntegerField(source="number")
    fingerprint = serializers.CharField()
    tasks = serializers.IntegerField(source="task_count")
    created_at = serializers.DateTimeField(source="dataset.created_at")


class VersionSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    fingerprint = serializers.CharField()
    tasks = serializers.IntegerField(source="task_count")
    added = serializers.IntegerField()
    revised = serializers.IntegerField()
    note = serializers.CharField()
    by = person()
    published_at = serializers.DateTimeField()


class DatasetFilters(Paged):
    name = Text(LONGEST_NAME, required=False)


class TasksInto(Given):
    name = Text(LONGEST_NAME, help_text="Of the dataset to make or extend.")


class TaskRows(uploads.Rows, TasksInto):
    example = {
        "name": "novels",
        "rows": [{"task_id": "t1", "question": "Who wrote Emma?", "answer": "Jane Austen"}],
    }


class TaskFile(uploads.File, TasksInto):
    pass


class About(Given):
    description = Text(5000, required=False, allow_blank=True)
    guidelines = Text(20_000, required=False, allow_blank=True, help_text="Shown to reviewers.")
    shown_columns = serializers.ListField(
        child=Text(200), required=False, max_length=editing.MOST_SHOWN, help_text="Beside answers."
    )
    tolerance = serializers.FloatField(
        required=False, allow_null=True, min_value=0, max_value=0.99, help_text="For figures."
    )

    example = {"guidelines": "A surname is enough."}


def _last_versions() -> QuerySet[Version]:
    return Version.objects.filter(number=F("dataset__version")).select_related("dataset")


def show_dataset(user: User, pk: int) -> Version:
    return get_object_or_404(_last_versions(), dataset=pk)


def version_or_404(pk: int, number: int) -> Version:
    return get_object_or_404(dataset_or_404(pk).versions.select_related("by"), number=number)


@operation(Role.VIEWER, takes=DatasetFilters, gives=page_of(DatasetSerializer))
def list_datasets(call: Call) -> dict[str, Any]:
    """List datasets."""
    return page(call, narrowed(call, _last_versions(), name="dataset__name"), "dataset_id")


@operation(Role.CURATOR, takes=TaskRows, takes_file=TaskFile, **STARTS_A_JOB)
def import_tasks(call: Call) -> int:
    """Make or extend a dataset, from rows or a file.

    New tasks make a version. Changes to known tasks go into the draft.
    """
    return start_import(call, "api_tasks", name=clean_name(call.given["name"], "dataset"))


@operation(Role.VIEWER, gives=DatasetSerializer)
def get_dataset(call: Call, pk: int) -> Version:
    """Read a dataset."""
    return show_dataset(call.user, pk)


@operation(Role.CURATOR, takes=About, gives=DatasetSerializer, shown_by=show_dataset)
def describe_dataset(call: Call, pk: int) -> int:
    """Change a dataset's description, guidelines, columns to show or tolerance."""
    editing.describe_dataset(dataset=dataset_or_404(pk), **call.given, by=call.user)
    return pk


@operation(Role.VIEWER, takes=Paged, gives=page_of(VersionSerializer))
def list_versions(call: Call, pk: int) -> dict[str, Any]:
    """List a dataset's versions."""
    return page(call, dataset_or_404(pk).versions.select_related("by"), "number")


@operation(Role.VIEWER, gives=VersionSerializer)
def get_version(call: Call, pk: int, number: int) -> Version:
    """Read a version."""
    return version_or_404(pk, number)
