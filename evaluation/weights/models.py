from django.db import models

from datasets.tasks.models import Dataset


class AdoptedWeights(models.Model):
    """The `p_correct` weights that a dataset's new runs are scored with."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="adopted_weights")
    weights = models.JSONField()
