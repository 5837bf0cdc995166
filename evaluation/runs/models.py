import datetime
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from datasets.tasks.models import Dataset, Task

USAGE = ("prompt_tokens", "completion_tokens", "latency_ms")
# What a result that is inserted in bulk must have.
COLUMNS = ("run", "position", "task", "response", "status", "answer_key", *USAGE, "metadata")


class ReadyRuns(models.Manager["Run"]):
    def get_queryset(self) -> "models.QuerySet[Run]":
        return super().get_queryset().filter(scoring__isnull=False)


class Run(models.Model):
    """One model's answers. It stays hidden until it has a scoring."""

    name = models.CharField(max_length=200, unique=True)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="runs")
    model = models.TextField(default="")
    origin = models.JSONField(default=dict)  # the file or the plan that it came from
    fingerprint = models.CharField(max_length=64)  # of that origin: the same again adds nothing
    result_count = models.PositiveIntegerField(null=True)  # null until all results are stored
    scoring = models.ForeignKey("evaluation.Scoring", models.SET_NULL, null=True, related_name="+")
    pinned = models.BooleanField(default=False)  # it stays on its version when another comes
    logs = models.BooleanField(default=False)  # a sample of real traffic
    system = models.CharField(max_length=200, default="", blank=True)  # what a trend follows
    date = models.DateField(null=True, blank=True)  # of the answers, where someone gave it
    tags = models.JSONField(default=list, blank=True)
    archived = models.BooleanField(default=False)  # left out of lists, trends and leaderboards
    # Runs that sample one model on the same tasks share the name that they were made under.
    group = models.CharField(max_length=200, default="", db_index=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[models.Manager["Run"]] = models.Manager()
    ready: ClassVar[ReadyRuns] = ReadyRuns()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def day(self) -> datetime.date:
        return self.date or timezone.localdate(self.created_at)


class Result(models.Model):
    class Status(models.TextChoices):
        OK = "ok"
        FAILED = "failed"
        TRUNCATED = "truncated"
        FILTERED = "filtered"

    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    task = models.ForeignKey(Task, models.PROTECT, related_name="results")
    position = models.PositiveIntegerField()
    response = models.TextField(null=True)  # noqa: DJ001 (null is no answer; "" an empty one)
    status = models.CharField(max_length=10, choices=Status, default=Status.OK)
    answer_key = models.CharField(max_length=32)  # equal for the same answer; empty for none
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    latency_ms = models.PositiveIntegerField(null=True)
    metadata = models.JSONField(default=dict)
    contexts = models.JSONField(default=list, db_default=[])  # the passages, as texts
    passages_key = models.CharField(max_length=32, default="", db_default="")  # empty for none
    steps = models.JSONField(default=list, db_default=[])  # tool calls made for the answer
    replied_in_messages = models.BooleanField(default=False, db_default=False)  # as their last

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "task"], name="one_answer_a_task"),
            models.UniqueConstraint(fields=["run", "position"], name="one_result_a_position"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("result", args=[self.pk])
