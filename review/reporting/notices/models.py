from django.db import models

from capbench_site.jobs.models import Job
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run


class Event(models.TextChoices):
    ASSIGNED = "assigned", "Work is assigned"
    DISPUTE = "dispute", "A dispute waits"
    AUDIT = "audit", "An audit finishes"
    GATE = "gate", "A gate fails"
    JOB = "job", "A job fails"


class Destination(models.Model):
    """Where notices go. Its address is a secret, so only the name of a variable is stored."""

    name = models.CharField(max_length=150, unique=True)
    variable = models.CharField(max_length=100)
    events = models.JSONField(default=list)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def event_labels(self) -> list[str]:
        return [label for value, label in Event.choices if value in self.events]


class Notice(models.Model):
    """One message to one destination. It is erased with whatever it names."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="notices")
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="+")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    other_run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="+")
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")  # that failed
    event = models.CharField(max_length=10, choices=Event, default="")  # empty for a test
    title = models.TextField()
    body = models.TextField()
    path = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    rounds = models.PositiveSmallIntegerField(default=0)  # of attempts, that failed
    retry_at = models.DateTimeField(null=True)
    error = models.TextField(default="")


class DisputeCount(models.Model):
    """How many disputes a dataset had when last looked at."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")
    count = models.PositiveIntegerField()
