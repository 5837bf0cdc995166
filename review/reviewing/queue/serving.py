"""Handing out the next case."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Lower
from django.db.models.lookups import Exact
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.prepared import prepared
from capbench_site.core.turns import fleeting_write
from evaluation.runs.models import Run
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import Verdict
from review.reviewing.queue import leases
from review.reviewing.queue.offers import Offers, Stage
from review.reviewing.queue.scope import Scope

SHORTLIST = 16  # enough that some are left when several people ask at once

Keys = Collection[int]


def next_case(*, by: User, scope: Scope, holding: Keys = (), screen: str = "") -> Verdict | None:
    """Lease the best case that is free. Asked again, it gives the same one until that is decided.

    `holding`: results that the caller already has, to load ahead. Mind the verdict's `blind`.
    """
    scope.check(by)
    offers, tallies, without = Offers.to(by, scope), scope.few_tallies(), list(holding)
    for stage in offers.stages():
        while found := _shortlist(offers, stage, tallies, without):
            if case := _claim(*found, without, offers, stage, screen):
                return case
    return None


def _shortlist(
    offers: Offers, stage: Stage, tallies: Keys | None, without: Keys
) -> tuple[int, Keys] | None:
    """A dataset and its best cases. Read with no lock, as a narrow filter may have far to look."""
    now = timezone.now()
    crowded = offers.scope.crowded_runs() if tallies is None and not stage.blind else None
    runs: Sequence[int | None] = [None] if crowded is None else crowded
    best = sorted(
        case
        for run in runs
        for case in _best(offers.by_pk, tallies, run, without, now, of=offers.shared, stage=stage)
    )
    for dataset_pk, cases in groupby(best[:SHORTLIST], itemgetter(2)):
        return dataset_pk, [pk for _, pk, _ in cases]
    return None


def take(*, result_pk: int, by: User, screen: str = "") -> bool:
    """Lease one given result. False where someone else holds it."""
    dataset_pk = Run.objects.values_list("dataset", flat=True).get(results=result_pk)
    with transaction.atomic():
        lock_dataset(dataset_pk)
        case = Verdict.objects.filter(pk=result_pk)
        free = list(leases.not_held_by_others(case, by.pk, timezone.now()))
        leases.hold(free, by_pk=by.pk, screen=screen)
    return bool(free)


def take_again(holding: Keys, *, by: User, scope: Scope, screen: str = "") -> None:
    """After a break: lease anew the cases in hand that nobody has taken or settled meanwhile."""
    held = [case.pk for case in leases.still_held(holding, by=by, queue=scope.queue)]
    for case in Verdict.objects.filter(pk__in=set(holding).difference(held)):
        if case.queue == scope.queue:
            take(result_pk=case.pk, by=by, screen=screen)


@fleeting_write()
def _claim(
    dataset_pk: int, shortlist: Keys, without: list[int], offers: Offers, stage: Stage, screen: str
) -> Verdict | None:
    """Decisions take the same lock, so what is free and undecided here stays so until leased."""
    lock_dataset(dataset_pk)
    by_pk, now = offers.by_pk, timezone.now()
    for case in _first_free(by_pk, shortlist, now, of=offers.shared):
        if case.may_be_decided and offers.has_decided(case):
            without.append(case.pk)
            return None
        # One person gets all blind answers to a task, and so reads the question once.
        cases = [case]
        if stage.blind:
            cases += _of_task(by_pk, case.task_id, now, of=offers.shared, stage=stage)
        leases.hold(cases, by_pk=by_pk, screen=screen)
        return case
    return None


@prepared
def _best(
    by_pk: int,
    tallies: Keys | None,
    run_pk: int | None,
    without: Keys,
    now: datetime,
    *,
    of: Offers,
    stage: Stage,
) -> QuerySet[Verdict, tuple[float, int, int]]:
    # Not a join, or the database would go run by run and then sort the whole queue.
    dataset = Subquery(Run.objects.filter(pk=OuterRef("run")).values("dataset"))
    free = replace(of, by_pk=by_pk).free(stage, tallies, without, now)
    free = free.filter(run=run_pk) if run_pk else free
    return free.values_list("rank", "pk", dataset)[:SHORTLIST]


@prepared
def _first_free(by_pk: int, result_pks: Keys, now: datetime, *, of: Offers) -> QuerySet[Any]:
    """Leaves out what others have taken or decided since the offer."""
    offers = replace(of, by_pk=by_pk)
    cases = leases.not_held_by_others(Verdict.objects.filter(pk__in=result_pks), by_pk, now)
    unclear = ~Q(version=OuterRef("version")) | ~Q(Exact(OuterRef("passages_key"), ""))
    own = offers.decisions().filter(unclear, task=OuterRef("task"))
    # Said so that it tempts no index: the keys find these few rows sooner.
    waiting = cases.filter(Exact(Lower("queue"), offers.scope.queue))
    return waiting.annotate(may_be_decided=Exists(own)).order_by("rank", "result_id")[:1]


@prepared
def _of_task(
    by_pk: int, task_pk: int, now: datetime, *, of: Offers, stage: Stage
) -> QuerySet[Verdict]:
    return replace(of, by_pk=by_pk).free(stage, None, (), now).filter(task=task_pk).order_by()
