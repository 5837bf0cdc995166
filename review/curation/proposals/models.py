from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from capbench_site.core.canonical import digest
from datasets.tasks.models import Dataset, Task
from datasets.versions.models import Change
from evaluation.runs.models import Result
from review.ledger.decisions.models import Decision

# Where a proposal stands follows from its change, so discarding the change opens it again.
STATES = {
    "open": Q(rejected=False, change=None, overtaken=False),
    "drafted": Q(change__isnull=False, change__version=None),
    "published": Q(change__version__isnull=False, rolled_back=False),
    "rejected": Q(rejected=True),
    "overtaken": Q(overtaken=True),
    "rolled_back": Q(rolled_back=True),
}


class Proposal(models.Model):
    """A suggested change to a task, waiting for a curator."""

    class Kind(models.TextChoices):
        ACCEPT_ANSWER = "accept_answer", "Accept this answer"
        KNOWN_WRONG = "known_wrong", "Record a known wrong answer"
        CORRECT_KEY = "correct_key", "Correct the key"
        ADD_FACT_VARIANT = "add_fact_variant", "Add a fact variant"
        SET_FLAG = "set_flag", "Set a quality flag"
        EDIT = "edit", "Edit the task"
        ADD_TASK = "add_task", "Add a task"
        REPLACE_TASK = "replace_task", "Replace the task"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="proposals")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="proposals")
    kind = models.CharField(max_length=20, choices=Kind)
    value = models.JSONField()  # as a Change's; a replacement's is the new task's row
    key = models.CharField(max_length=64, unique=True)  # the same for equal proposals
    original = models.JSONField(default=dict)  # its kind and value before a curator amended it
    created_at = models.DateTimeField(default=timezone.now)
    rejected = models.BooleanField(default=False)
    overtaken = models.BooleanField(default=False)  # a version settled it in another way
    rolled_back = models.BooleanField(default=False, db_default=False)
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="proposals")
    curator = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="not_approved_and_rejected", condition=Q(rejected=False) | Q(change=None)
            )
        ]

    def get_absolute_url(self) -> str:
        return f"{reverse('inbox')}?proposal={self.pk}"

    @property
    def state(self) -> str:
        if self.change is None:
            return "rejected" if self.rejected else "overtaken" if self.overtaken else "open"
        if self.rolled_back:
            return "rolled_back"
        return "published" if self.change.version_id else "drafted"

    @property
    def stamp(self) -> str:
        """It changes when the proposal is edited."""
        return digest([self.pk, self.kind, self.value])[:12]

    @property
    def origin(self) -> str:
        """What its changes in the draft are marked with."""
        return f"proposal:{self.pk}"


class Evidence(models.Model):
    """One voice for a proposal."""

    class Source(models.TextChoices):
        REVIEWER = "reviewer"
        JUDGE = "judge"
        LINT = "lint"
        SUSPECTS = "suspects"
        DRAFTING = "drafting"

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="evidence")
    key = models.CharField(max_length=64, unique=True)  # the same voice counts once
    source = models.CharField(max_length=10, choices=Source)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    result = models.ForeignKey(Result, models.CASCADE, null=True, related_name="+")
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="+")
    reason = models.TextField(default="")
    model = models.TextField(default="")  # the LLM that wrote or ruled it
    passage = models.TextField(default="")
    at = models.DateTimeField(default=timezone.now)
