from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from datasets.tasks.models import Dataset
from evaluation.runs.models import Result, Run


class Prompt(models.Model):
    """What a judge is told. It is never changed: another rubric is another version."""

    number = models.PositiveIntegerField(unique=True)
    rubric = models.TextField()
    instructions = models.TextField()  # whole, so that a new release cannot change an old version
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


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


class StoredReply(models.Model):
    key = models.CharField(max_length=64, db_index=True)  # of the model and the whole prompt
    text = models.TextField(null=True)  # noqa: DJ001 (null is no text; "" an empty one)
    status = models.CharField(max_length=10)
    finish_reason = models.TextField()
    answered = models.BooleanField()  # else the call failed, and may be made again
    reused = models.BooleanField()  # a copy of an earlier reply, which cost nothing
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    failure = models.TextField()  # why nothing could be read; empty where something was
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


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
    trial = models.BooleanField()  # on a result that people had decided; it makes no decision
    sampled = models.BooleanField(default=False)  # drawn at random for a blind check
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
