"""Each reviewer's work on a run: done, pace and left."""

from dataclasses import dataclass
from datetime import datetime
from statistics import median

from django.db.models import Count, Max

from capbench_site.accounts.models import User
from evaluation.runs.models import Run
from review.ledger.decisions.models import Ruling
from review.ledger.verdicts.models import Queue, Tally, Verdict
from review.ledger.verdicts.selectors import count
from review.reviewing.queue.assignments import Assignments
from review.reviewing.queue.offers import Offers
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
    scope = Scope(run=run.pk, mine=True)
    assignments = Assignments.of(scope)
    people = {pk for split in assignments.splits if split.run_id == run.pk for pk in split.people}
    if not people:
        return {}, waiting
    queue = Verdict.objects.filter(run=run, queue=Queue.OPEN).order_by("rank", "result_id")
    head = Verdict.objects.filter(pk__in=queue.values("pk")[:MOST_COUNTED])
    scale = max(1.0, waiting / MOST_COUNTED)
    left = {pk: round(Offers(pk, scope, assignments).theirs(head).count() * scale) for pk in people}
    return left, round(head.filter(assignments.unassigned()).count() * scale)
