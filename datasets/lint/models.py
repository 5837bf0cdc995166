"""Lint's findings on a version. They are only a cache."""

from django.db import models

from datasets.tasks.models import Dataset, Task


class LintReport(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    rules = models.CharField(max_length=64)  # a hash of the checks' code
    counts = models.JSONField(null=True)  # by check; null until every finding is stored


class StoredFinding(models.Model):
    report = models.ForeignKey(LintReport, models.CASCADE, related_name="findings")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    check_name = models.CharField(max_length=60)  # Django's models have a `check` of their own
    severity = models.CharField(max_length=10)
    message = models.TextField()
    mend = models.TextField()
    kind = models.CharField(max_length=20)
    value = models.JSONField()
    other = models.TextField()
