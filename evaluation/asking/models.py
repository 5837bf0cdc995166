from django.db import models

from evaluation.runs.models import Result


class SavedCandidate(models.Model):
    """A candidate kept under a name. A run holds its own copy, so this may change."""

    name = models.CharField(max_length=150, unique=True)
    settings = models.JSONField()

    class Meta:
        ordering = ["name"]


class LateReply(models.Model):
    """A finished run's failed call, answered since. It waits here until its result is scored."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="+")
    fields = models.JSONField()
