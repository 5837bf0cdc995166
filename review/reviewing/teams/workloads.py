"""Each reviewer's work on a run: done, pace and left."""

from dataclasses import dataclass
from datetime import datetime
from statistics import median

from django.db.models import Count, Exists, Max, Q

from capbench_site.accounts.models import User
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision, Ruling
from review.ledger.verdicts.models import Queue, Tally, Verdict
from review.ledger.verdicts.selectors import count
from review.reviewing.queue.assignments import Assignments
from review.reviewing.queue.leases import SAME_ANSWER
from review.reviewing.queue.scope import Scope

PACE_OVER = 200  # a person's last timed decisions
MOST_COUNTED = 20_000  # a longer queue is estimated from its head


@dataclass(frozen=True)
class Workload:
    person: User
    decided: int
    last: datetime | None
    seconds: float | None  # the median, which a break does not move
    left: int | None  # None: nothing is assigned to them

    @property
    def an_hour(self) -> int | None:
        return round(3600 / self.seconds) if self.seconds else None

    @property
    def minutes_left(self) -> int | None:
        return max(1, round(self.left * self.seconds / 60)) if self.left and self.seconds else None


@dataclass(frozen=True)
class TeamWork:
    people: list[Workload]
    unassigned: int
    estimated: bool

    @property
    def assigned(self) -> set[int]:
        return {line.person.pk for line in self.people if line.left is not None}


def work_on(run: Run) -> TeamWork:
    standing = run.decisions.filter(by__isnull=False, successor=None).exclude(
        decision=Ruling.UNDONE
    )
    sums = standing.values_list("by").annotate(Count("result", distinct=True), Max("at"))
    done = {pk: (decided, last) for pk, decided, last in sums}
    waiting = count(Tally.objects.filter(run=run, queue=Queue.OPEN))
    left, unassigned = _left(run, waiting)
    people = []
    for person in User.objects.filter(pk__in={*done, *left}).order_by("username"):
        timed = standing.filter(by=person, seconds__gt=0).order_by("-pk")[:PACE_OVER]
        seconds = [float(value or 0) for value in timed.values_list("seconds", flat=True)]
        decided, last = done.get(person.pk, (0, None))
        pace = median(seconds) if seconds else None
        people.append(Workload(person, decided, last, pace, left.get(person.pk)))
    return TeamWork(people, unassigned, estimated=bool(left) and waiting > MOST_COUNTED)


def _left(run: Run, waiting: int) -> tuple[dict[int, int], int]:
    assignments = Assignments(
        tuple(one for one in Assignments.of(Scope(run=run.pk)).splits if one.run_id == run.pk)
    )
    if not assignments.people:
        return {}, waiting
    queue = Verdict.objects.filter(run=run, queue=Queue.OPEN).order_by("rank", "result_id")
    head = Verdict.objects.filter(pk__in=queue.values("pk")[:MOST_COUNTED])
    scale = max(1.0, waiting / MOST_COUNTED)
    reviews = Decision.objects.filter(
        **SAME_ANSWER, kind=Decision.Kind.REVIEW, successor=None
    ).exclude(decision=Ruling.UNDONE)

    def counted(cases: Q) -> int:
        return round(head.filter(cases).count() * scale)

    left = {
        pk: counted(assignments.given_to(pk) & (Q(reviews=0) | ~Q(Exists(reviews.filter(by=pk)))))
        for pk in assignments.people
    }
    return left, counted(assignments.unassigned())
