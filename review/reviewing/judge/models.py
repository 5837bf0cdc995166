from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from datasets.tasks.models import Dataset
from evaluation.llm.models import StoredReply
from evaluation.runs.models import Result, Run
from review.ledger.scorecards.values import cell_for
from review.reviewing.matchups.models import Pair


class Prompt(models.Model):
    """What a judge is told. It is never changed: another rubric is another version."""

    number = models.PositiveIntegerField(unique=True)
    # None: the server's, for every dataset that has none of its own.
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="+")
    retired = models.BooleanField(default=False)  # its dataset went back to the server's
    rubric = models.TextField()
    instructions = models.TextField()  # whole, so that a new release cannot change an old version
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Prompt {self.number}" + (f", for {self.dataset}" if self.dataset else "")


class Example(models.Model):
    """A case that a prompt shows with people's decision. It is erased with its result."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="examples")
    result = models.ForeignKey(Result, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()  # whose references people saw
    decision = models.CharField(max_length=10)
    note = models.TextField(default="")


class Judge(models.Model):
    """One model under one prompt version: the thing that is checked, and may be trusted."""

    model = models.CharField(max_length=200)
    prompt = models.ForeignKey(Prompt, models.PROTECT, related_name="judges")
    endpoint = models.CharField(max_length=150)  # where it was last asked

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "prompt"], name="one_judge")]

    def __str__(self) -> str:
        """As its decisions name it."""
        return f"{self.model} (prompt {self.prompt.number})"

    def get_absolute_url(self) -> str:
        return reverse("judge", args=[self.pk])


class Judgement(StoredReply):
    """What came of asking a judge about a result: a ruling, or a failure."""

    judge = models.ForeignKey(Judge, models.PROTECT, related_name="judgements")
    run = models.ForeignKey(Run, models.CASCADE, related_name="judgements")
    result = models.ForeignKey(Result, models.CASCADE, related_name="judgements")
    version = models.PositiveIntegerField()  # whose references it was shown
    decision = models.CharField(max_length=10, default="")
    reason = models.TextField(default="")
    confidence = models.FloatField(null=True)
    better_key = models.TextField(default="")
    scorecard = models.PositiveIntegerField(default=0)  # the version that it filled in, if any
    marks = models.JSONField(default=dict)  # by aspect; null where it gave none that could be read
    trial = models.BooleanField()  # on a result that people had decided; it makes no decision
    sampled = models.BooleanField(default=False)  # drawn at random for a blind check
    turn = models.IntegerField(default=0)  # among the checks: above 0 if it was drawn afterwards
    current = models.BooleanField(default=True)  # this judge's newest on the result
    counted = models.BooleanField()  # the result's newest ruling, or a failure since, by any judge

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["result", "judge", "trial"], condition=Q(current=True), name="judged_once"
            ),
            models.CheckConstraint(
                name="a_ruling_or_a_failure",
                condition=(Q(decision="") & ~Q(failure="")) | (~Q(decision="") & Q(failure="")),
            ),
        ]
        indexes = [models.Index(fields=["judge", "sampled"], name="judgements_to_check")]

    @property
    def mark_cells(self) -> list[tuple[str, str]]:
        return [(n, "unreadable" if v is None else str(cell_for(v))) for n, v in self.marks.items()]


class PairReply(StoredReply):
    """What came of asking a model which of two answers is better, in one of the two orders."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="+", db_index=False)
    model = models.CharField(max_length=200)
    swapped = models.BooleanField()  # the second run's answer was shown first
    better = models.CharField(max_length=10, default="")  # as in `Better`; empty for a failure
    reason = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "model", "swapped"], name="asked_once_an_order")
        ]
