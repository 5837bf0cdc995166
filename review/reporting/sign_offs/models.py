import uuid

from django.conf import settings
from django.db import models

from capbench_site.files.models import StoredFile
from evaluation.runs.models import Run


class SignOff(models.Model):
    """A report as it stood when someone signed it. It is never changed."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="sign_offs")
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")  # a zip
    summary = models.JSONField()
    checksums = models.CharField(max_length=64)  # the SHA-256 of its SHA256SUMS
    head_number = models.PositiveBigIntegerField()  # the trail's last entry at that time
    head_hash = models.CharField(max_length=64)
    note = models.TextField(default="")
    token = models.UUIDField(default=uuid.uuid4, unique=True)  # a repeated request signs once
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()
