import uuid

from django.conf import settings
from django.db import models

from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.reviewing.audits.criteria import Criteria


class Audit(models.Model):
    """A frozen random sample, which can only grow. `packing` reads its arrays."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="audits")
    version = models.PositiveIntegerField()
    seed = models.BigIntegerField()
    size = models.PositiveIntegerField()  # tasks drawn at first
    width = models.FloatField(null=True)  # the half-width that was asked for, if one was
    least_accuracy = models.FloatField(null=True)
    most_critical = models.FloatField(null=True)
    tasks = models.BinaryField()  # the frame: primary keys, ascending
    sample = models.BinaryField()  # places in the frame, in serving order
    extensions = models.JSONField(default=list)  # how many tasks each one added
    added = models.BinaryField(default=b"")  # their places, in serving order
    token = models.UUIDField(default=uuid.uuid4, unique=True)  # a repeated request draws once
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    drawn_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)
    announced = models.BooleanField(default=False)  # that it is finished

    @property
    def drawn(self) -> int:
        return int(self.size + sum(self.extensions))

    @property
    def holder(self) -> str:
        return f"audit:{self.pk}"

    @property
    def criteria(self) -> Criteria:
        return Criteria(self.least_accuracy, self.most_critical)


class AuditedRun(models.Model):
    """One run's part in an audit. Scoring again must not change who could have been drawn."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="parts", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="audit_parts")
    strata = models.BinaryField()  # one byte for each task of the frame
    guesses = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "run"], name="audited_once")]
