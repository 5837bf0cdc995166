"""How much of the queue is left, and whether it is still worth working through."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, F, QuerySet, Sum
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.prepared import prepared
from review.ledger.verdicts.models import BY_PEOPLE, Queue, Tally, Value, Verdict
from review.reviewing.queue.leases import SAME_ANSWER
from review.reviewing.queue.models import Skip
from review.reviewing.queue.offers import Offers
from review.reviewing.queue.scope import Scope

MOST_COUNTED = 1000  # of blind cases, or of those assigned to one person
MOST_MERGED = 10_000  # in a longer queue, an answer that several runs share counts once for each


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
    undecided: bool  # they have no verdict yet, so what may be wrong is the answer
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
    offers = Offers.to(by, scope) if by and (scope.mine or scope.resolving) else None
    sums: list[Any] = (
        scope.part.within(scope.narrow(Tally.objects.all())) if scope.part else _sums(scope=scope)
    )
    waiting = [one for one in sums if one.queue == scope.queue and not one.blind]
    found = QueueProgress(
        blind=_blind_left(scope, offers),
        waiting=_count(waiting),
        decided=_count(one for one in sums if one.queue == Queue.NONE and one.source in BY_PEOPLE),
        escalated=_count(one for one in sums if one.queue == Queue.ESCALATED),
        expected_wrong=int(sum(one.priority_sum for one in waiting)) / Tally.UNIT,
        undecided=all(one.value == Value.UNDECIDED for one in waiting),
    )
    datasets = [] if scope.run else list({one.run_id: one.dataset for one in waiting}.values())
    twins = len(set(datasets)) < len(datasets)
    if offers and not scope.resolving:
        found = _assigned(found, offers)
    elif found.waiting > MOST_MERGED:
        found = replace(found, bound="up to" if twins else "")
    elif twins or (offers and waiting):
        found = replace(found, waiting=_cases_left(scope, offers, waiting))
    if scope.resolving:
        return replace(found, escalated=found.left)
    if found.escalated:
        resolving = progress_of(
            replace(scope, resolving=True), by if by and by.is_curator else None
        )
        return replace(found, escalated=resolving.left)
    return found


def skipped_by(by: User, scope: Scope) -> int:
    waiting = scope.narrow(Verdict.objects.filter(**SAME_ANSWER, queue=scope.queue))
    return Skip.objects.filter(Exists(waiting), by=by, until__gt=timezone.now()).count()


def _count(sums: Iterable[Any]) -> int:
    return int(sum(one.count for one in sums))


def _assigned(whole: QueueProgress, offers: Offers) -> QueueProgress:
    rows = _head(offers.scope.few_tallies(), scope=offers.scope, offers=offers, blind=False)
    left, bound = _different(rows), "at least" if len(rows) == MOST_COUNTED else ""
    expected = sum(row.priority for row in rows)
    return replace(whole, waiting=left, decided=0, expected_wrong=expected, bound=bound)


def _blind_left(scope: Scope, offers: Offers | None) -> int:
    rows = _head(None, scope=scope, offers=offers, blind=True) if scope.may_hold_blind() else []
    return MOST_COUNTED if len(rows) == MOST_COUNTED else _different(rows)


def _different(rows: list[Any]) -> int:
    return len({(row.task, row.answer_key or row.pk) for row in rows})  # a failed call has no twin


def _cases_left(scope: Scope, offers: Offers | None, waiting: list[Any]) -> int:
    tallies = scope.few_tallies()
    runs = scope.crowded_runs(reading=_count(waiting)) if tallies is None else None
    kinds = {False, any(one.value == Value.UNSCORED for one in waiting)}
    return sum(_cases.count(tallies, runs, scope=scope, offers=offers, failed=k) for k in kinds)


@prepared
def _sums(*, scope: Scope) -> QuerySet[Any, Any]:
    """Tallies, merged where they differ in nothing that bears on progress."""
    kinds = ("run_id", "queue", "blind", "source", "value")
    tallies = scope.narrow(Tally.objects.all()).values(*kinds, dataset=F("run__dataset"))
    merged = tallies.annotate(count=Sum("count"), priority_sum=Sum("priority_sum"))
    return merged.values_list(*kinds, "dataset", "count", "priority_sum", named=True)


@prepared
def _head(
    tallies: Collection[int] | None, *, scope: Scope, offers: Offers | None, blind: bool
) -> QuerySet[Verdict, Any]:
    cases = scope.blind_cases() if blind else scope.other_cases(tallies).filter(blind=False)
    cases = (offers.theirs(cases) if offers else cases).order_by("rank")
    return cases.values_list("pk", "task", "answer_key", "priority", named=True)[:MOST_COUNTED]


@prepared
def _cases(
    tallies: Collection[int] | None,
    runs: Collection[int] | None,
    *,
    scope: Scope,
    offers: Offers | None,
    failed: bool,
) -> QuerySet[Verdict, Any]:
    rows = Verdict.objects.filter(blind=False)
    if tallies is not None:
        rows = rows.filter(tally_key__in=tallies)
    elif runs is not None:  # by their keys, or the whole queue's index would be read
        rows = rows.filter(pk__in=rows.filter(run__in=runs, queue=scope.queue).values("pk"))
    else:
        rows = rows.filter(queue=scope.queue)
    cases = offers.theirs(scope.narrow(rows)) if offers else scope.narrow(rows)
    if failed:
        return cases.filter(answer_key="").values("task")
    return cases.exclude(answer_key="").values("task", "answer_key").distinct()
