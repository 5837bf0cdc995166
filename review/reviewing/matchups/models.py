import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from capbench_site.core.canonical import timestamp
from datasets.tasks.models import Dataset, Task
from evaluation.runs.models import Result, Run


class Matchup(models.Model):
    """A frozen random sample of the tasks that two runs answer. `first` is the older run."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="matchups")
    first = models.ForeignKey(Run, models.CASCADE, related_name="+")
    second = models.ForeignKey(Run, models.CASCADE, related_name="+")
    seed = models.BigIntegerField()
    size = models.PositiveIntegerField()
    frame = models.PositiveIntegerField()  # tasks that it was drawn from
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    drawn_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("matchup", args=[self.pk])


class Pair(models.Model):
    """Two runs' answers to one task. Matchups share it, so nobody rules on it twice."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    first = models.ForeignKey(Result, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Result, models.CASCADE, related_name="+")
    equal = models.BooleanField()  # the same answer: a tie that nobody is shown
    longer = models.CharField(max_length=6)  # first, second, or empty

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="paired_once")]


class Place(models.Model):
    """Where a pair stands in a matchup's random order."""

    matchup = models.ForeignKey(Matchup, models.CASCADE, related_name="places", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="places")
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["matchup", "position"], name="one_a_place")]


class Showing(models.Model):
    """The sides on which one person sees a pair. They are drawn once."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="showings", db_index=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    left = models.CharField(max_length=6)  # first or second
    at = models.DateTimeField(default=timezone.now)  # when it was last shown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "by"], name="sides_drawn_once")]

    @property
    def right(self) -> str:
        return Better.SECOND if self.left == Better.FIRST else Better.FIRST


class Better(models.TextChoices):
    FIRST = "first"
    SECOND = "second"
    TIE = "tie"
    BOTH_BAD = "both_bad"  # a tie that is counted apart
    UNDONE = "undone"


class Preference(models.Model):
    """Append-only. A person's last one that is not undone stands."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="preferences")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    better = models.CharField(max_length=10, choices=Better)
    left = models.CharField(max_length=6, default="")  # as shown; empty for an imported one
    note = models.TextField(default="")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    token = models.UUIDField(default=uuid.uuid4, unique=True)  # a double submit counts once
    batch = models.UUIDField(db_index=True)  # names the trail entry that covers it
    at = models.DateTimeField(default=timezone.now)

    def content(self) -> list[Any]:
        """What the audit trail vouches for. Stored trails depend on this exact list."""
        who = [self.pk, self.pair_id, self.by_id, timestamp(self.at)]
        return [*who, self.better, self.left, self.note, self.undoes_id]
