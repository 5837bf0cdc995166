"""What tasks are found by. It is only a cache."""

from django.db import models

from datasets.tasks.models import Dataset, Task


class TaskWords(models.Model):
    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="search")
    words = models.TextField()  # see `fulltext`


class IndexedVersion(models.Model):
    """Written last: every task's words are those of this version."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    counts = models.JSONField()  # facet -> value -> tasks

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "number"], name="indexed_once")]
