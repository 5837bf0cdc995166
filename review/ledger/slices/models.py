from django.db import models

from evaluation.runs.models import Result, Run
from evaluation.scores.models import Scoring


class SliceColumn(models.Model):
    """A column that someone has sliced a run by. `preparing` derives it, and can do so again."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="slice_columns", db_index=False)
    name = models.CharField(max_length=200)
    # What the rest was made from. It is null while the members are being written.
    scoring = models.ForeignKey(Scoring, models.SET_NULL, null=True, related_name="+")
    values = models.JSONField(default=list)  # of each slice. Its place here is its code.
    arrays = models.BinaryField(default=b"")
    token = models.UUIDField(null=True)  # new with each preparation

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="sliced_once")]


class SliceMember(models.Model):
    """So that the database can filter by a slice."""

    column = models.ForeignKey(SliceColumn, models.CASCADE, related_name="members", db_index=False)
    result = models.ForeignKey(Result, models.CASCADE, related_name="+", db_index=False)
    code = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "column"], name="in_one_slice")]
        indexes = [models.Index(fields=["column", "code", "result"], name="members_of_a_slice")]
