from django.db import models

from evaluation.runs.models import Run


class Authorship(models.Model):
    """How many of a run's tasks a model helped to write. It is counted whenever a run is scored."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    model = models.TextField()
    tasks = models.PositiveIntegerField()
