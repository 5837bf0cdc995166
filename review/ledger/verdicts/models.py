from django.db import models

from datasets.tasks.models import Task
from evaluation.runs.models import Result, Run
from evaluation.scores.models import Score
from review.ledger.decisions.models import Decision


class Value(models.TextChoices):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    EXCLUDED = "excluded"
    UNSCORED = "unscored"
    UNDECIDED = "undecided"  # its task has no reference, and nobody has ruled


class Source(models.TextChoices):
    HUMAN = "human"
    REUSED = "reused"
    JUDGE = "judge"
    METRIC = "metric"


BY_PEOPLE = (Source.HUMAN, Source.REUSED)


class Queue(models.TextChoices):
    NONE = "none", "Not queued"
    OPEN = "open", "Waiting for a reviewer"
    ESCALATED = "escalated", "Waiting for a curator"
    HELD = "held", "Waiting on the same answer in another run"


class Facets(models.Model):
    """What results are counted and filtered by."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="%(class)s_set", db_index=False)
    value = models.CharField(max_length=10, choices=Value)
    source = models.CharField(max_length=10, choices=Source)
    critical = models.BooleanField()
    queue = models.CharField(max_length=10, choices=Queue)
    blind = models.BooleanField()
    passed = models.BooleanField(null=True)
    doubtful = models.BooleanField()
    flags = models.TextField()  # "|one|two|", or empty
    profile = models.CharField(max_length=60)
    source_dataset = models.TextField()
    category = models.TextField()
    subcategory = models.TextField()

    class Meta:
        abstract = True

    @property
    def flag_names(self) -> list[str]:
        return self.flags.strip("|").split("|") if self.flags else []


class Verdict(Facets):
    """What stands for a result, beside its current score. Only `verdicts.keeping` writes it."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="verdict")
    task = models.ForeignKey(Task, models.PROTECT, related_name="verdicts")
    # With the task, it names the case: equal in each run where a decision on this one counts.
    answer_key = models.CharField(max_length=32)
    passages_key = models.CharField(max_length=32, default="", db_default="")
    position = models.PositiveIntegerField()
    version = models.PositiveIntegerField()  # that its score was made against
    score = models.ForeignKey(Score, models.CASCADE, related_name="+")
    score_value = models.FloatField(null=True)
    p_correct = models.FloatField(null=True)
    priority = models.FloatField()
    origin = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+")
    reviews = models.PositiveSmallIntegerField()  # people whose review of it counts, in any run
    reviews_needed = models.PositiveSmallIntegerField()
    rank = models.FloatField()  # the queue's order, least first: blind cases, then by priority
    tally_key = models.BigIntegerField(default=0)  # finds the few rows of a rare filter

    class Meta:
        indexes = [
            models.Index(fields=["run", "position"], name="verdict_in_order"),
            models.Index(fields=["run", "priority", "position"], name="verdict_by_priority"),
            models.Index(fields=["run", "score_value", "position"], name="verdict_by_score"),
            models.Index(fields=["queue", "rank", "result"], name="queue_in_order"),
            models.Index(fields=["run", "queue", "rank", "result"], name="queue_of_a_run"),
            models.Index(
                fields=["queue", "task", "answer_key", "run", "blind"], name="cases_of_a_queue"
            ),
            models.Index(fields=["tally_key", "position"], name="verdict_by_tally"),
        ]


class Tally(Facets):
    """How many of a run's verdicts share these facets, so that no page has to count them."""

    UNIT = 10**9  # sums are whole numbers, so adding and taking away never drifts

    key = models.BigIntegerField(unique=True)  # a hash of the facets
    count = models.BigIntegerField()
    score_sum = models.BigIntegerField()
    priority_sum = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["run"], name="tally_of_a_run")]


class BlindCase(models.Model):
    """A result that people must judge unaided. Such cases are served in the order of their keys."""

    holder = models.CharField(max_length=60, db_index=True)  # such as "audit:3"
    result = models.ForeignKey(Result, models.CASCADE, related_name="blind_cases")
    task = models.ForeignKey(Task, models.PROTECT, related_name="+")
    answer_key = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["holder", "result"], name="held_once")]
