"""Leases keep two people off one case. They guard the handing out, never the deciding."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from review.ledger.verdicts.models import Verdict
from review.reviewing.queue.models import Lease

LEASE = timedelta(minutes=5)

SAME_ANSWER = {"task": OuterRef("task"), "answer_key": OuterRef("answer_key")}


def not_held_by_others(cases: QuerySet[Verdict], by: User) -> QuerySet[Verdict]:
    theirs = Lease.objects.filter(**SAME_ANSWER, until__gt=timezone.now()).exclude(by=by)
    return cases.filter(~Exists(theirs))


def hold(cases: Iterable[Verdict], *, by: User, screen: str) -> None:
    """The caller has the dataset's lock, and has seen under it that nobody else holds them."""
    until = timezone.now() + LEASE
    Lease.objects.bulk_create(
        [
            Lease(task_id=task_pk, answer_key=key, by=by, screen=screen, until=until)
            for task_pk, key in sorted({(case.task_id, case.answer_key) for case in cases})
        ],
        update_conflicts=True,
        unique_fields=["task", "answer_key"],
        update_fields=["by", "screen", "until"],
    )


def let_go(case: Verdict, *, by: User) -> None:
    Lease.objects.filter(task=case.task_id, answer_key=case.answer_key, by=by).delete()


def renew(*, by: User, screen: str = "") -> None:
    """Only leases that still run: another person may be taking one that has expired."""
    now = timezone.now()
    Lease.objects.filter(by=by, screen=screen, until__gt=now).update(until=now + LEASE)


def release(*, by: User, screen: str = "") -> None:
    Lease.objects.filter(by=by, screen=screen).delete()


def still_held(result_pks: Collection[int], *, by: User, queue: str) -> list[Verdict]:
    """Those of the results that are still the person's, and still wait in that queue."""
    mine = Lease.objects.filter(**SAME_ANSWER, by=by, until__gt=timezone.now())
    cases = Verdict.objects.filter(Exists(mine), pk__in=result_pks)
    return [case for case in cases if case.queue == queue]
