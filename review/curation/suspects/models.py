from django.db import models

from datasets.tasks.models import Dataset


class SuspectRanking(models.Model):
    """A dataset's suspects as last worked out. It is only a cache."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="suspect_ranking")
    basis = models.CharField(max_length=64)  # a digest of all that it was worked out from
    suspects = models.JSONField()
    at = models.DateTimeField(auto_now=True)
