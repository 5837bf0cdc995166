from django.db import models

from evaluation.runs.models import Run


class Grouping(models.Model):
    """A run's failed questions in groups, as last worked out. It is only a cache."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="grouping")
    basis = models.CharField(max_length=64)  # a digest of the counts that it was made at
    groups = models.JSONField()  # each: name, and the results that `failed` and `passed`
    failed = models.PositiveIntegerField()  # how many of each were read
    passed = models.PositiveIntegerField()
    sampled = models.BooleanField()  # from a random sample of the run
    by_meaning = models.BooleanField()  # or else by shared words
