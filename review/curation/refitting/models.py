from django.conf import settings
from django.db import models

from datasets.tasks.models import Dataset


class Refit(models.Model):
    """`p_correct` fitted to a dataset's own decisions. It changes nothing until it is adopted."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="refits")
    weights = models.JSONField()
    report = models.JSONField()  # old beside new, on held-out questions
    offered = models.BooleanField(default=False)  # it did better, and waits for a curator
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
