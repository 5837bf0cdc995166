from django.db import models

from datasets.tasks.models import Dataset
from evaluation.llm.models import StoredReply


class DatasetReply(StoredReply):
    """What came of asking a model about a task, or about a part of a document."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")
    errand = models.CharField(max_length=20)
    model = models.CharField(max_length=200)
    subject = models.TextField()  # a task's id, or a document and a place in it
    proposed = models.PositiveIntegerField(default=0)
    dropped = models.JSONField(default=list)  # {"text", "why"} for each draft that failed a check

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="asked_once")]


class Criteria(models.Model):
    """What a curator wants of a dataset's tasks."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, primary_key=True, related_name="+")
    text = models.TextField()
