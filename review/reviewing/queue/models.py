from django.conf import settings
from django.db import models

from datasets.tasks.models import Task
from evaluation.runs.models import Result, Run


class Lease(models.Model):
    """One person's hold on one answer to one task, in whichever runs it stands."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+", db_index=False)
    answer_key = models.CharField(max_length=32)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    screen = models.CharField(max_length=40, default="")  # so a closed tab frees only its own
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "answer_key"], name="leased_once")]


class Skip(models.Model):
    """A case that one person has put off. Others may take it at once."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+", db_index=False)
    answer_key = models.CharField(max_length=32)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "answer_key", "by"], name="skipped_once")
        ]


class Assignment(models.Model):
    """Some of a run's cases, split evenly among people. Where two overlap, the newer holds."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="assignments")
    people = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="assignments")
    flag = models.CharField(max_length=60, default="")
    source = models.TextField(default="")
    category = models.TextField(default="")
    cuts = models.JSONField(default=list)  # the lots at which one person's share ends


class Sighting(models.Model):
    """A curator opened this result while it was blind, or waited for further reviews."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="+", db_index=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "by"], name="sighted_once")]
