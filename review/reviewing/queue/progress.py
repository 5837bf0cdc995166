"""How much of the queue is left, and whether it is still worth working through."""

from dataclasses import dataclass, replace

from django.db.models import BigIntegerField, Case, Count, Exists, Q, QuerySet, Sum, When
from django.utils import timezone

from capbench_site.accounts.models import User
from review.ledger.verdicts.models import BY_PEOPLE, Queue, Tally, Verdict
from review.reviewing.queue.leases import SAME_ANSWER
from review.reviewing.queue.models import Skip
from review.reviewing.queue.offers import Offers
from review.reviewing.queue.scope import Scope

MOST_COUNTED = 1000  # of blind cases, or of one person's
MOST_MERGED = 20_000  # in a longer queue, an answer that several runs share counts once for each


@dataclass(frozen=True)
class QueueProgress:
    """A case is one answer to one task, in however many runs it stands.

    Blind cases enter only `blind`: a sum that moved with one would tell its score.
    """

    blind: int
    waiting: int
    decided: int
    escalated: int
    expected_wrong: float  # verdicts among those waiting
    bound: str = ""  # where `waiting` is not exact: "at least" or "up to"

    @property
    def left(self) -> int:
        return self.blind + self.waiting

    @property
    def more_blind(self) -> bool:
        return self.blind == MOST_COUNTED

    @property
    def total(self) -> int:
        return self.decided + self.left


def progress_of(scope: Scope, by: User | None = None) -> QueueProgress:
    """With `by`, "mine" and the curators' queue hold only what that person would be given."""
    waiting = Q(queue=scope.queue, blind=False)
    sums = scope.narrow(Tally.objects.all()).aggregate(
        waiting=Sum("count", filter=waiting, default=0),
        runs=Count("run", filter=waiting, distinct=True),
        datasets=Count("run__dataset", filter=waiting, distinct=True),
        decided=Sum("count", filter=Q(queue=Queue.NONE, source__in=BY_PEOPLE), default=0),
        escalated=Sum("count", filter=Q(queue=Queue.ESCALATED), default=0),
        priority=Sum("priority_sum", filter=waiting, default=0),
    )
    left, expected, bound = int(sums["waiting"]), int(sums["priority"]) / Tally.UNIT, ""
    blind = scope.blind_cases() if scope.may_hold_blind() else Verdict.objects.none()
    if by and scope.mine and not scope.resolving:
        offers = Offers(by, scope)
        blind, mine = offers.theirs(blind), offers.theirs(scope.other_cases()).filter(blind=False)
        head = mine.order_by("rank")[:MOST_COUNTED].aggregate(sum=Sum("priority", default=0.0))
        left, expected = _different(mine, MOST_COUNTED), head["sum"]
        bound = "at least" if left == MOST_COUNTED else ""
    elif left > MOST_MERGED:
        bound = "up to" if sums["runs"] > sums["datasets"] else ""
    elif by and scope.resolving:
        offers = Offers(by, scope)
        blind = offers.theirs(blind)
        left = _different(offers.theirs(scope.other_cases()).filter(blind=False), MOST_MERGED)
    elif sums["runs"] > sums["datasets"]:
        left = _different(scope.other_cases().filter(blind=False), MOST_MERGED)
    found = QueueProgress(
        _different(blind, MOST_COUNTED), left, int(sums["decided"]), 0, expected, bound
    )
    if not sums["escalated"]:
        return found
    resolver = by if by and by.is_curator else None
    resolving = found if scope.resolving else progress_of(replace(scope, resolving=True), resolver)
    return replace(found, escalated=resolving.left)


def _different(cases: QuerySet[Verdict], most: int) -> int:
    # A failed call has no answer, so it is no twin of another.
    apart = Case(When(answer_key="", then="result_id"), default=0, output_field=BigIntegerField())
    return cases.values("task", "answer_key", apart=apart).distinct()[:most].count()


def skipped_by(by: User, scope: Scope) -> int:
    waiting = scope.narrow(Verdict.objects.filter(**SAME_ANSWER, queue=scope.queue))
    return Skip.objects.filter(Exists(waiting), by=by, until__gt=timezone.now()).count()
