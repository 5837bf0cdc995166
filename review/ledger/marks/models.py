import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from capbench_site.core.canonical import timestamp
from datasets.tasks.models import Task
from evaluation.runs.models import Result, Run
from review.ledger.scorecards.models import Scorecard


class Marking(models.Model):
    """One person's or judge's marks on a result at one time. Append-only.

    A later marking replaces the same author's marks on the aspects that it names, and null clears
    one. An undo is a row that withdraws another.
    """

    result = models.ForeignKey(Result, models.CASCADE, related_name="markings")
    run = models.ForeignKey(Run, models.CASCADE, related_name="markings")
    task = models.ForeignKey(Task, models.PROTECT, related_name="markings")
    answer_key = models.CharField(max_length=32)
    passages_key = models.CharField(max_length=32)
    scorecard = models.ForeignKey(Scorecard, models.CASCADE, related_name="markings")
    values = models.JSONField()  # by aspect
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    judge = models.TextField(default="")
    decided_at = models.DateTimeField(null=True)  # the `at` of its decision, which undo keeps
    aided = models.BooleanField(default=False)  # others' decisions were on show
    withdraws = models.OneToOneField("self", models.CASCADE, null=True, related_name="withdrawal")
    token = models.UUIDField(default=uuid.uuid4, unique=True)  # a double submit counts once
    batch = models.UUIDField(db_index=True)  # names the trail entry that covers it
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="marked_by_a_person_or_a_judge",
                condition=Q(by__isnull=False, judge="") | (Q(by=None) & ~Q(judge="")),
            )
        ]

    @property
    def author(self) -> str:
        return self.by.username if self.by else self.judge

    def content(self) -> list[Any]:
        """What the audit trail vouches for. Stored trails depend on this exact list."""
        decided = timestamp(self.decided_at) if self.decided_at else None
        return [
            [self.pk, self.result_id, self.run_id, self.task_id],
            [self.answer_key, self.passages_key, self.scorecard_id, self.values],
            [self.by_id, self.judge, timestamp(self.at), decided, self.aided, self.withdraws_id],
        ]
