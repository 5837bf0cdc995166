from django.conf import settings
from django.db import models

from datasets.tasks.models import Dataset, Task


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


class Change(models.Model):
    """One edit. Those with no version are the dataset's draft."""

    class Kind(models.TextChoices):
        ACCEPT_ANSWER = "accept_answer"  # {"text"}
        KNOWN_WRONG = "known_wrong"  # {"text"}
        CORRECT_KEY = "correct_key"  # {"text"}
        ADD_FACT_VARIANT = "add_fact_variant"  # {"text", "fact": which <AND> part, from 0}
        SET_FLAG = "set_flag"  # {"flag", "value", "reason"}
        CLEAR_FLAG = "clear_flag"  # {"flag"}
        EDIT = "edit"  # {editable field: its new value}
        ADD_TASK = "add_task"  # a row of input fields

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="changes")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="changes")
    kind = models.CharField(max_length=20, choices=Kind)
    value = models.JSONField()
    reason = models.TextField(default="")
    origin = models.CharField(max_length=60, default="")  # such as "proposal:12"
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="changes")
