"""An inverted index of tasks, which works alike on SQLite and PostgreSQL. It is only a cache."""

from django.db import models

from datasets.tasks.models import Dataset


class IndexedVersion(models.Model):
    """Written last: the segments up to this version are whole."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    task_count = models.PositiveIntegerField()
    counts = models.JSONField()  # facet -> value -> tasks

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "number"], name="indexed_once")]


class Segment(models.Model):
    """Some tasks as they stood in one version. It never changes; later segments overrule it."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    overrules = models.BinaryField()  # positions that earlier segments hold too


class Posting(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="+")
    term = models.BinaryField()  # bytes, so that a prefix is a range under any collation
    positions = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["dataset", "term"], name="posting_by_term")]
