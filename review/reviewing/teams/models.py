from django.conf import settings
from django.db import models

from evaluation.runs.models import Run


class Assignment(models.Model):
    """Some of a run's cases, split evenly among people. Where two overlap, the newer holds."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="assignments")
    people = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="assignments")
    flag = models.CharField(max_length=60, default="")
    source = models.TextField(default="")
    category = models.TextField(default="")
