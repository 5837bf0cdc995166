"""Handing out the next case."""

from collections.abc import Collection
from itertools import takewhile

from django.db import transaction
from django.db.models import QuerySet

from capbench_site.accounts.models import User
from evaluation.runs.models import Run
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Verdict
from review.reviewing.queue import leases
from review.reviewing.queue.offers import Offers
from review.reviewing.queue.scope import Scope

SHORTLIST = 16  # enough that some are left when several people ask at once


def next_case(
    *, by: User, scope: Scope, holding: Collection[int] = (), screen: str = ""
) -> Verdict | None:
    """Lease the best case that is free. Asked again, it gives the same one until that is decided.

    `holding`: results that the caller already has, to load ahead. Mind the verdict's `blind`.
    """
    scope.check(by)
    offers = Offers(by, scope, holding)
    while found := _shortlist(offers):
        case = _claim(*found, offers=offers, by=by, screen=screen)
        if case:
            return case
    return None


def take(*, result_pk: int, by: User, screen: str = "") -> bool:
    """Lease one given result. False where someone else holds it."""
    dataset_pk = Run.objects.values_list("dataset", flat=True).get(results=result_pk)
    with transaction.atomic():
        lock_dataset(dataset_pk)
        free = list(leases.not_held_by_others(Verdict.objects.filter(pk=result_pk), by))
        leases.hold(free, by=by, screen=screen)
    return bool(free)


def take_again(holding: Collection[int], *, by: User, scope: Scope, screen: str = "") -> None:
    """After a break: lease anew the cases in hand that nobody has taken or settled meanwhile."""
    held = [case.pk for case in leases.still_held(holding, by=by, queue=scope.queue)]
    for case in Verdict.objects.filter(pk__in=set(holding).difference(held)):
        if case.queue == scope.queue:
            take(result_pk=case.pk, by=by, screen=screen)


def _shortlist(offers: Offers) -> tuple[QuerySet[Verdict], int, list[int]] | None:
    """Read with no lock, since a narrow filter may have far to look."""
    for cases in offers.in_turn():
        if best := list(cases.values_list("pk", "run")[:SHORTLIST]):
            runs = Run.objects.filter(pk__in={run_pk for _, run_pk in best})
            datasets = dict(runs.values_list("pk", "dataset"))
            if first := datasets.get(best[0][1]):
                leading = takewhile(lambda row: datasets.get(row[1]) == first, best)  # noqa: B023
                return cases, first, [pk for pk, _ in leading]
    return None


@transaction.atomic
def _claim(
    cases: QuerySet[Verdict],
    dataset_pk: int,
    shortlist: list[int],
    *,
    offers: Offers,
    by: User,
    screen: str,
) -> Verdict | None:
    """Decisions take the same lock, so what is free and undecided here stays so until leased."""
    lock_dataset(dataset_pk)
    for case in offers.still_free(shortlist):
        if offers.has_decided(case):
            offers.leave_out(case)
            continue
        # One person gets all blind answers to a task, and so reads the question once.
        together = list(cases.filter(task=case.task_id).order_by()) if case.rank < 0 else []
        leases.hold([case, *together], by=by, screen=screen)
        return case
    return None
