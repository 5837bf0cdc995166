"""Giving cases to named people. Nothing is stored case by case: a task's lot says whose it is."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Case, F, Q, Value, When
from django.db.models.lookups import LessThan

from capbench_site.accounts.models import Role, User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.ledger.verdicts.models import Queue, Verdict
from review.ledger.verdicts.selectors import Filters
from review.reviewing.queue.models import Assignment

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
    for person in people:
        if not person.is_reviewer:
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
    cases: Q
    people: list[int]
    cuts: list[int]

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


class Assignments:
    """Conditions on verdicts. Someone who can no longer review drops out of every split."""

    def __init__(self, runs: Iterable[Run] | Iterable[int]) -> None:
        seats = Assignment.people.through.objects.filter(
            assignment__run__in=runs, user__is_active=True
        ).exclude(user__role=Role.VIEWER)
        people: dict[Assignment, list[int]] = defaultdict(list)
        for seat in seats.select_related("assignment").order_by("-assignment", "user"):
            people[seat.assignment].append(seat.user_id)
        self._splits: list[_Split] = []
        newer: dict[int, Q] = defaultdict(lambda: NOTHING)
        for assignment, pks in people.items():
            cases = _cases_of(assignment)
            # Once all of its people have had their say, anyone may give the reviews that remain.
            wanting = Q(reviews__lt=len(pks))
            own = cases & ~newer[assignment.run_id] & wanting
            self._splits.append(_Split(own, pks, assignment.cuts))
            newer[assignment.run_id] |= cases

    @property
    def people(self) -> set[int]:
        return {pk for split in self._splits for pk in split.people}

    def given_to(self, person_pk: int) -> Q:
        return _any(split.cases & split.turn_of(person_pk) for split in self._splits)

    def unassigned(self) -> Q:
        return ~_any(split.cases for split in self._splits)

    def open_to(self, person_pk: int) -> Q:
        return self.given_to(person_pk) | self.unassigned()


def _cases_of(assignment: Assignment) -> Q:
    cases = Q(run=assignment.run_id)
    for column, name in (("source_dataset", assignment.source), ("category", assignment.category)):
        if name:
            cases &= Q(**{column: "" if name == Filters.BLANK else name})
    if assignment.flag:  # who is given a blind case must not tell its flags
        cases &= Q(flags__contains=f"|{assignment.flag}|", blind=False)
    return cases


def _any(conditions: Iterable[Q]) -> Q:
    return Q(NOTHING, *conditions, _connector=Q.OR)
