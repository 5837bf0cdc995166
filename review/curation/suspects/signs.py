"""The signs that a task is faulty, each with its reason and how much it says."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Q

from capbench_site.core.progress import Progress
from capbench_site.core.wording import counted
from datasets.lint.reports import findings_of
from datasets.tasks.models import Dataset
from review.curation.suspects.ballots import Ballot
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.verdicts.models import Queue, Source, Value, Verdict

# How likely each of these alone makes a fault. They are set by judgement, not fitted.
BAD_TASK, OVERTURN = 0.6, 0.25
LINT = {"error": 0.9, "warning": 0.05}
LEAST_HARM = 0.1
STEEPNESS = 6  # runs share mistakes, so only a nearly unanimous vote says much
LEAST_NEAR_MISS = 0.1


@dataclass(frozen=True)
class Sign:
    task_pk: int
    name: str
    chance: float
    reason: str


def weight_of(sign: Sign, ballot: Ballot) -> float:
    """A lint finding counts as far as runs fail the task: one that trips nobody can wait."""
    if sign.name != "lint" or not ballot.votes:
        return sign.chance
    return sign.chance * max(1 - ballot.for_key / ballot.votes, LEAST_HARM)


def from_runs(ballot: Ballot) -> Iterator[Sign]:
    """The votes for the most popular other answer count. The key's own only break a tie."""
    total, for_key, agreeing = ballot.votes, ballot.for_key, ballot.other.votes
    chance = max((agreeing - for_key / (total + 1)) / (total + 1), 0) ** STEEPNESS
    if agreeing >= 2 and 2 * agreeing >= for_key:
        who = f"All {total}" if agreeing == total else f"{agreeing} of {total}"
        said = f"{who} runs agree on “{ballot.other.shown}”"
        kept = counted(for_key, "gives", "give") if for_key else "none gives"
        yield Sign(ballot.task_pk, "agreement", chance, f"{said}; {kept} the key, “{ballot.key}”.")
        chance = 0
    elif for_key and total - for_key >= max(3, for_key):
        reason = f"{total - for_key} of {total} runs fail it, with different answers."
        yield Sign(ballot.task_pk, "scattered", chance, reason)
    if total >= 2 and not for_key:
        reason = f"All {total} runs that answer it fail." if agreeing < 2 else ""
        yield Sign(ballot.task_pk, "all_fail", chance, reason)


def from_near_misses(ballot: Ballot) -> Iterator[Sign]:
    """The chance that people would accept two of the failed answers, and so overturn the metric."""
    none, one = 1.0, 0.0
    for chance in ballot.doubts:
        none, one = none * (1 - chance), one * (1 - chance) + none * chance
    if (several := 1 - none - one) >= LEAST_NEAR_MISS:
        reason = "Several failed answers may be right, in words that the references lack."
        yield Sign(ballot.task_pk, "near_miss", several, reason)


def from_people(dataset: Dataset) -> Iterator[Sign]:
    decisions = Decision.objects.filter(run__dataset=dataset, by__isnull=False, successor=None)
    overturned = Q(value=Value.CORRECT, passed=False) | Q(value=Value.INCORRECT, passed=True)
    verdicts = Verdict.objects.filter(overturned, pk__in=decisions.values("result"))
    by_task = verdicts.filter(source=Source.HUMAN).values_list("task_id").annotate(n=Count("pk"))
    for task_pk, count in by_task.filter(n__gte=2):
        reason = f"Reviewers overturned the metric {count} times."
        yield Sign(task_pk, "overturned", 1 - (1 - OVERTURN) ** count, reason)
    doubts = decisions.filter(decision=Ruling.BAD_TASK, result__verdict__queue=Queue.ESCALATED)
    for task_pk, count in doubts.values_list("task_id").annotate(Count("by", distinct=True)):
        reason = f"{counted(count, 'reviewer')} called it a bad task."
        yield Sign(task_pk, "bad_task", 1 - (1 - BAD_TASK) ** count, reason)


def from_lint(dataset: Dataset, progress: Progress) -> Iterator[Sign]:
    findings = findings_of(dataset, progress).filter(severity__in=LINT)
    for task_pk, severity, message in findings.values_list("task_id", "severity", "message"):
        yield Sign(task_pk, "lint", LINT[severity], f"Lint: {message}")
