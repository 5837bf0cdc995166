from django.conf import settings
from django.db import models


class Job(models.Model):
    """Long work. This row is its whole state; the queue only rings the bell."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=60)
    title = models.TextField()  # empty for housekeeping that no page lists
    arguments = models.JSONField(default=dict)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    sight = models.JSONField(default=dict, db_default={})  # its starter's; empty sees everything
    dataset = models.BigIntegerField(null=True)  # that it is about, where that is known
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    cancel_asked = models.BooleanField(default=False)
    stage = models.TextField(default="")
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    warnings = models.JSONField(default=list)
    outcome = models.JSONField(default=dict)  # may hold "url" and "message" for the page
    error = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    @property
    def is_open(self) -> bool:
        return self.state in self.OPEN
