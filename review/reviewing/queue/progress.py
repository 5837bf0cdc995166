"""How much of the queue is left, and whether it is still worth working through."""

from dataclasses import dataclass

from django.db.models import Exists, Q, Sum
from django.utils import timezone

from capbench_site.accounts.models import User
from review.ledger.verdicts.models import BY_PEOPLE, Queue, Tally, Verdict
from review.reviewing.queue.leases import SAME_ANSWER
from review.reviewing.queue.models import Skip
from review.reviewing.queue.scope import Scope

MOST_COUNTED = 1000


@dataclass(frozen=True)
class QueueProgress:
    """Blind cases enter only `blind`: a sum that moved with one would tell its score."""

    blind: int  # different answers, up to MOST_COUNTED
    waiting: int
    decided: int
    escalated: int
    expected_wrong: float  # verdicts among those waiting

    @property
    def left(self) -> int:
        return self.blind + self.waiting

    @property
    def more_blind(self) -> bool:
        return self.blind == MOST_COUNTED

    @property
    def total(self) -> int:
        return self.decided + self.left


def progress_of(scope: Scope) -> QueueProgress:
    waiting = Q(queue=scope.queue, blind=False)
    sums = scope.narrow(Tally.objects.all()).aggregate(
        waiting=Sum("count", filter=waiting, default=0),
        decided=Sum("count", filter=Q(queue=Queue.NONE, source__in=BY_PEOPLE), default=0),
        escalated=Sum("count", filter=Q(queue=Queue.ESCALATED), default=0),
        priority=Sum("priority_sum", filter=waiting, default=0),
    )
    return QueueProgress(
        blind=_blind_left(scope) if scope.may_hold_blind() else 0,
        waiting=int(sums["waiting"]),
        decided=int(sums["decided"]),
        escalated=int(sums["escalated"]),
        expected_wrong=int(sums["priority"]) / Tally.UNIT,
    )


def _blind_left(scope: Scope) -> int:
    cases = scope.blind_cases().order_by("rank")
    answers = list(cases.values_list("task_id", "answer_key")[:MOST_COUNTED])
    return MOST_COUNTED if len(answers) == MOST_COUNTED else len(set(answers))


def skipped_by(by: User, scope: Scope) -> int:
    waiting = scope.narrow(Verdict.objects.filter(**SAME_ANSWER, queue=scope.queue))
    return Skip.objects.filter(Exists(waiting), by=by, until__gt=timezone.now()).count()
