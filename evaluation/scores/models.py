from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models

from datasets.tasks.models import Version
from evaluation.runs.models import Result, Run
from evaluation.scoring.settings import SCORER

if TYPE_CHECKING:
    from evaluation.scoring import ScoringConfig


class Scoring(models.Model):
    """A run's scores against one version under one configuration. It is never changed."""

    class State(models.TextChoices):
        SCORING = "scoring"
        SCORED = "scored"  # every score is stored; the verdicts have yet to follow
        DONE = "done"

    run = models.ForeignKey(Run, models.CASCADE, related_name="scorings")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    config = models.JSONField()
    # After a new version only the affected results are scored; the rest stand in these scorings.
    bases = models.JSONField(default=list)
    pinned = models.BooleanField(default=False, db_default=False)  # adopting it pins the run
    state = models.CharField(max_length=10, choices=State, default=State.SCORING)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def configuration(self) -> "ScoringConfig":
        from evaluation.scoring import ScoringConfig  # most commands never load the scorer

        return ScoringConfig.from_json(self.config)

    @property
    def is_outdated(self) -> bool:
        """Whether an older scorer made it. The run is scored whole the next time any of it is."""
        return bool(self.config.get("scorer", 1) < SCORER)

    @property
    def profile(self) -> str:
        return str(self.config["profile"])


class Share(models.Model):
    """Some results of an unfinished scoring, for any worker to take."""

    scoring = models.ForeignKey(Scoring, models.CASCADE, related_name="shares")
    results = models.JSONField()
    size = models.PositiveIntegerField()
    taken_at = models.DateTimeField(null=True)
    done = models.BooleanField(default=False)


class Score(models.Model):
    scoring = models.ForeignKey(Scoring, models.CASCADE, related_name="scores")
    result = models.ForeignKey(Result, models.CASCADE, related_name="scores", db_index=False)
    profile = models.CharField(max_length=60)
    score = models.FloatField(null=True)
    passed = models.BooleanField(null=True)
    p_correct = models.FloatField(null=True)
    priority = models.FloatField()
    metrics = models.JSONField()
    option = models.CharField(max_length=26, null=True)  # noqa: DJ001 (null, as in result rows)
    flags = models.JSONField()
    explanation = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "scoring"], name="scored_once")]
