import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from capbench_site.core.canonical import timestamp
from datasets.tasks.models import Task
from evaluation.runs.models import Result, Run


class Ruling(models.TextChoices):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    BAD_TASK = "bad_task"
    UNSURE = "unsure"
    UNDONE = "undone"  # withdraws the decision that it supersedes


RULINGS = (Ruling.CORRECT, Ruling.INCORRECT, Ruling.BAD_TASK, Ruling.UNSURE)
FINAL = (Ruling.CORRECT, Ruling.INCORRECT)


class Reason(models.TextChoices):
    WORDY = "wordy", "Wordy but right"
    PARAPHRASE = "paraphrase", "Paraphrase"
    FORMAT = "format", "Format"
    WRONG_KEY = "wrong_key", "Stale or wrong key"
    HALLUCINATION = "hallucination", "Hallucination"
    REFUSAL = "refusal", "Refusal"


class Decision(models.Model):
    """Append-only: a change of mind, or an undo, is a new row that supersedes the old.

    Decisions count in the order of `at`. One that is restored by an undo, or handed to another
    run by an erasure, is a new row with its old `at`, and so takes its old place.
    """

    class Kind(models.TextChoices):
        REVIEW = "review"
        RESOLUTION = "resolution"  # a curator's last word
        JUDGE = "judge"

    result = models.ForeignKey(Result, models.CASCADE, related_name="decisions")
    run = models.ForeignKey(Run, models.CASCADE, related_name="decisions")
    task = models.ForeignKey(Task, models.PROTECT, related_name="decisions")
    answer_key = models.CharField(max_length=32)
    version = models.PositiveIntegerField()  # whose references it was made against
    kind = models.CharField(max_length=10, choices=Kind)
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="decisions"
    )
    judge = models.TextField(default="")  # the model and prompt version, where no person ruled
    decision = models.CharField(max_length=10, choices=Ruling)
    critical = models.BooleanField(default=False)
    reasons = models.JSONField(default=list)
    note = models.TextField(default="")
    confidence = models.FloatField(null=True)
    better_answer = models.TextField(default="", db_default="")  # as its author would have put it
    blind = models.BooleanField(default=False)
    aided = models.BooleanField(default=False, db_default=False)  # others' decisions were on show
    seconds = models.FloatField(null=True)
    supersedes = models.OneToOneField("self", models.CASCADE, null=True, related_name="successor")
    token = models.UUIDField(default=uuid.uuid4, unique=True)  # a double submit counts once
    batch = models.UUIDField(db_index=True)  # names the trail entry that covers it
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="by_a_person_or_a_judge",
                condition=(Q(kind="judge", by=None) & ~Q(judge=""))
                | (~Q(kind="judge") & Q(by__isnull=False, judge="")),
            ),
            models.CheckConstraint(
                name="only_an_error_is_critical",
                condition=Q(critical=False) | Q(decision="incorrect"),
            ),
        ]

    @property
    def author(self) -> str:
        return self.by.username if self.by else self.judge

    def content(self) -> list[Any]:
        """What the audit trail vouches for. Stored trails depend on this exact list."""
        return [
            [self.pk, self.result_id, self.run_id, self.task_id, self.answer_key, self.version],
            [self.kind, self.by_id, self.judge, timestamp(self.at), self.supersedes_id],
            [self.decision, self.critical, self.reasons, self.note, self.confidence, self.blind],
        ]

    def additions(self) -> list[Any]:
        """What came after `content` was fixed. The trail vouches for it where there is any."""
        return [[self.aided, self.better_answer]] if self.aided or self.better_answer else []
