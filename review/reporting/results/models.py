from django.db import models

from evaluation.runs.models import Run
from evaluation.scores.models import Score


class MetricColumn(models.Model):
    """A metric that someone has filtered or sorted a run by. It is derived from the scores."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="metric_columns", db_index=False)
    name = models.TextField()
    scorings = models.JSONField(default=list)  # whose scores it holds

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="metric_indexed_once")]


class MetricValue(models.Model):
    column = models.ForeignKey(MetricColumn, models.CASCADE, related_name="values", db_index=False)
    score = models.ForeignKey(Score, models.CASCADE, related_name="+", db_index=False)
    value = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["score", "column"], name="one_value")]
        indexes = [models.Index(fields=["column", "value", "score"], name="metric_in_order")]
