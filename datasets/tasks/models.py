from operator import attrgetter
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.urls import reverse

from datasets.tasks.state import STORED, TaskState, stored_state

_stored_values = attrgetter(*STORED)


class PublishedDatasets(models.Manager["Dataset"]):
    def get_queryset(self) -> "models.QuerySet[Dataset]":
        return super().get_queryset().filter(version__gt=0)


class Dataset(models.Model):
    name = models.CharField(max_length=200, unique=True)
    description = models.TextField(default="", blank=True)
    guidelines = models.TextField(default="", blank=True)  # shown to reviewers
    shown_columns = models.JSONField(default=list)  # of tasks and results, shown to reviewers
    tolerance = models.FloatField(null=True)  # a figure may be off by this share of the reference
    version = models.PositiveIntegerField(default=0)  # rows of later versions are hidden
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[models.Manager["Dataset"]] = models.Manager()
    published: ClassVar[PublishedDatasets] = PublishedDatasets()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])

    def draft_size(self) -> int:
        return self.changes.filter(version=None).count()


class Task(models.Model):
    """A task as it was imported. It is never updated: revisions lie over it."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="tasks", db_index=False)
    task_id = models.TextField()
    position = models.PositiveIntegerField()
    since = models.PositiveIntegerField()  # the first version that holds it
    input_text = models.TextField()
    messages = models.JSONField(default=list)
    expected_output = models.TextField()
    references = models.JSONField(default=list)
    incorrect_references = models.JSONField(default=list)
    choices = models.JSONField(default=list)
    facts = models.TextField(default="")
    context = models.TextField(default="")
    category = models.TextField(default="")
    subcategory = models.TextField(default="")
    capability = models.TextField(default="")
    metadata = models.JSONField(default=dict)
    quality_flags = models.JSONField(default=dict)
    source_dataset = models.TextField(default="")
    excluded = models.BooleanField(default=False)
    question_key = models.CharField(max_length=24)
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "task_id"], name="one_task_an_id"),
            models.UniqueConstraint(fields=["dataset", "position"], name="one_task_a_position"),
        ]
        indexes = [models.Index(fields=["dataset", "question_key"], name="task_by_question")]

    def __str__(self) -> str:
        return self.task_id

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.pk])

    @property
    def source(self) -> TaskState:
        return stored_state(_stored_values(self))


class ErasedState(models.Model):
    """The digest of a task that was erased, so that the versions that held it can be verified."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="erased_states")
    digest = models.CharField(max_length=64)
    since = models.PositiveIntegerField()
    until = models.PositiveIntegerField()  # the first version without it


class Version(models.Model):
    """A published state of a dataset. The row is written last, and never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)
    task_count = models.PositiveIntegerField()
    added = models.PositiveIntegerField()
    revised = models.PositiveIntegerField()
    note = models.TextField(default="")
    origin = models.JSONField(default=dict)  # the files that it came from, or a manifest
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "number"], name="one_version")]

    def as_json(self) -> dict[str, Any]:
        about = {"dataset": self.dataset.name, "tasks": self.task_count}
        return {**about, "version": self.number, "fingerprint": self.fingerprint}


class Revision(models.Model):
    """All editable fields of one task, from version `since` until its next revision."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="revisions", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="revisions", db_index=False)
    since = models.PositiveIntegerField()
    fields = models.JSONField()
    excluded = models.BooleanField()
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "since"], name="one_revision")]
        indexes = [models.Index(fields=["dataset", "since"], name="revision_by_version")]
