"""Giving cases to named people. Nothing is stored case by case: a task's lot says whose it is."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.lookups import LessThan

from capbench_site.accounts.models import Role, User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.prepared import prepared
from capbench_site.trail import chain
from datasets.access.granting import reviewers_of
from datasets.access.models import Restriction
from evaluation.runs.models import Run
from review.ledger.verdicts.models import Queue, Verdict
from review.ledger.verdicts.selectors import Filters
from review.reviewing.queue.models import Assignment
from review.reviewing.queue.scope import Scope

NOTHING = Q(pk__in=[])
# Tasks in a scrambled order, or a file sorted by subject would give each person one subject.
LOT = F("task_id") * 618_033_989 % 1_000_000_007


@transaction.atomic
def assign(
    *,
    run: Run,
    people: Collection[User],
    flag: str = "",
    source: str = "",
    category: str = "",
    by: User | None,
) -> Assignment:
    """Split the run's cases, or a slice of them, evenly. It replaces a split of the same slice."""
    if not people:
        raise UserError("Choose at least one person.")
    reviewers = set(reviewers_of(run.dataset_id).values_list("pk", flat=True))
    for person in people:
        if person.pk not in reviewers:
            raise UserError(f"{person.username} cannot review.")
    cases = {"flag": flag, "source": source, "category": category}
    run.assignments.filter(**cases).delete()
    assignment = Assignment(run=run, **cases)
    assignment.cuts = _even_cuts(assignment, len(set(people)))
    assignment.save()
    assignment.people.set(people)
    chain.record(
        by, "cases.assigned", run, people=sorted(p.pk for p in people), cases=digest(cases)
    )
    return assignment


def _even_cuts(assignment: Assignment, shares: int) -> list[int]:
    """Even among the cases that wait now. With none, the split goes by the tasks' keys."""
    waiting = Verdict.objects.filter(_cases_of(assignment), queue=Queue.OPEN)
    lots = sorted(waiting.values_list(LOT, flat=True))
    return [lots[len(lots) * share // shares] for share in range(1, shares)] if lots else []


@transaction.atomic
def unassign(*, assignment: Assignment, by: User | None) -> None:
    run, cases = assignment.run, {n: getattr(assignment, n) for n in ("flag", "source", "category")}
    assignment.delete()
    chain.record(by, "cases.unassigned", run, cases=digest(cases))


@dataclass(frozen=True)
class _Split:
    run_id: int
    flag: str
    source: str
    category: str
    cuts: tuple[int, ...]
    people: tuple[int, ...]

    def turn_of(self, person_pk: int) -> Q:
        """A case that needs two reviews also goes to the next person in the ring."""
        if person_pk not in self.people:
            return NOTHING
        size = len(self.people)
        seat = F("task_id") % size
        if self.cuts and len(self.cuts) == size - 1:  # else someone has left since
            shares = (When(LessThan(LOT, cut), then=at) for at, cut in enumerate(self.cuts))
            seat = Case(*shares, default=size - 1)  # type: ignore[assignment]
        distance = (Value(self.people.index(person_pk) + size) - seat) % size
        return Q(LessThan(distance, F("reviews_needed")))


@dataclass(frozen=True)
class Assignments:
    """Conditions on verdicts. Someone who can no longer review drops out of every split."""

    splits: tuple[_Split, ...] = ()  # the newest first

    @classmethod
    def of(cls, scope: Scope) -> "Assignments":
        splits = []
        for _, group in groupby(_seats(scope=scope), lambda seat: seat.assignment_id):
            seats = list(group)
            one, people = seats[0].assignment, [seat.user_id for seat in seats]
            if seats[0].restricted:
                allowed = reviewers_of(one.run.dataset_id).filter(pk__in=people)
                people = sorted(allowed.values_list("pk", flat=True))
            else:
                people = [seat.user_id for seat in seats if seat.role != Role.VIEWER]
            cases = (one.run_id, one.flag, one.source, one.category)
            splits += [_Split(*cases, tuple(one.cuts), tuple(people))] if people else []
        return cls(tuple(splits))

    def given_to(self, person_pk: int) -> Q:
        return _any(cases & split.turn_of(person_pk) for split, cases in self._with_cases())

    def unassigned(self) -> Q:
        return ~_any(cases for _, cases in self._with_cases())

    def open_to(self, person_pk: int) -> Q:
        return self.given_to(person_pk) | self.unassigned()

    def _with_cases(self) -> Iterator[tuple[_Split, Q]]:
        newer: dict[int, Q] = defaultdict(lambda: NOTHING)
        for split in self.splits:
            cases = _cases_of(split)
            # Once all of its people have had their say, anyone may give the reviews that remain.
            yield split, cases & ~newer[split.run_id] & Q(reviews__lt=len(split.people))
            newer[split.run_id] |= cases


@prepared
def _seats(*, scope: Scope) -> QuerySet[Any]:
    restricted = Restriction._base_manager.filter(pk=OuterRef("assignment__run__dataset"))
    seats = Assignment.people.through.objects.filter(
        assignment__run__in=scope.runs(), user__is_active=True
    ).annotate(role=F("user__role"), restricted=Exists(restricted))
    return seats.select_related("assignment").order_by("-assignment", "user")


def _cases_of(assignment: Assignment | _Split) -> Q:
    cases = Q(run=assignment.run_id)
    for column, name in (("source_dataset", assignment.source), ("category", assignment.category)):
        if name:
            cases &= Q(**{column: "" if name == Filters.BLANK else name})
    if assignment.flag:  # who is given a blind case must not tell its flags
        cases &= Q(flags__contains=f"|{assignment.flag}|", blind=False)
    return cases


def _any(conditions: Iterable[Q]) -> Q:
    return Q(NOTHING, *conditions, _connector=Q.OR)
