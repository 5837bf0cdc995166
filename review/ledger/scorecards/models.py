from django.conf import settings
from django.db import models

from datasets.tasks.models import Dataset


class Scorecard(models.Model):
    """One version. It is never changed, so a mark keeps the wording that it answered."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="scorecards", db_index=False)
    version = models.PositiveIntegerField()
    aspects = models.JSONField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "version"], name="one_scorecard_a_version")
        ]
