"""Leases keep two people off one case. They guard the handing out, never the deciding."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.bulk import insert_rows
from capbench_site.core.prepared import prepared
from review.ledger.verdicts.models import Verdict
from review.reviewing.queue.models import Lease

LEASE = timedelta(minutes=5)

SAME_ANSWER = {"task": OuterRef("task"), "answer_key": OuterRef("answer_key")}


def not_held_by_others(cases: QuerySet[Verdict], by_pk: int, now: datetime) -> QuerySet[Verdict]:
    theirs = Lease.objects.filter(**SAME_ANSWER, until__gt=now).exclude(by=by_pk)
    return cases.filter(~Exists(theirs))


def hold(cases: Iterable[Verdict], *, by_pk: int, screen: str) -> None:
    """The caller has the dataset's lock, and has seen under it that nobody else holds them."""
    until = connection.ops.adapt_datetimefield_value(timezone.now() + LEASE)
    answers = sorted({(case.task_id, case.answer_key) for case in cases})
    rows = [(*answer, by_pk, screen, until) for answer in answers]
    insert_rows(Lease, (*SAME_ANSWER, "by", "screen", "until"), rows, replace_on=(*SAME_ANSWER,))


def let_go(case: Verdict, *, by: User) -> None:
    with connection.cursor() as cursor:
        sql = "DELETE FROM review_lease WHERE task_id = %s AND answer_key = %s AND by_id = %s"
        cursor.execute(sql, [case.task_id, case.answer_key, by.pk])


def renew(*, by: User, screen: str = "") -> None:
    """Only leases that still run: another person may be taking one that has expired."""
    now = timezone.now()
    Lease.objects.filter(by=by, screen=screen, until__gt=now).update(until=now + LEASE)


def release(*, by: User, screen: str = "") -> None:
    Lease.objects.filter(by=by, screen=screen).delete()


def still_held(result_pks: Collection[int], *, by: User, queue: str) -> list[Verdict]:
    """Those of the results that are still the person's, and still wait in that queue."""
    return [case for case in _held(result_pks, by.pk, timezone.now()) if case.queue == queue]


@prepared
def _held(result_pks: Collection[int], by_pk: int, now: datetime) -> QuerySet[Verdict]:
    mine = Lease.objects.filter(**SAME_ANSWER, by=by_pk, until__gt=now)
    return Verdict.objects.filter(Exists(mine), pk__in=result_pks).only("queue", "blind")
