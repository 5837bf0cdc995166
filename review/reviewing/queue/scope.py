"""The part of the queue that someone works on."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.prepared import prepared
from evaluation.runs.models import Run
from review.ledger.verdicts.models import BlindCase, Facets, Queue, Tally, Verdict
from review.ledger.verdicts.selectors import Filters

if TYPE_CHECKING:
    from review.ledger.slices.selectors import Slice

F = TypeVar("F", bound=Facets)

RARE = 2000
A_QUERY, A_LOOK_UP = 500, 10  # each costs as much as to read past this many cases
OF_THE_TASK = ("source", "category", "subcategory")
OF_THE_SCORE = ("flag", "verdict", "verdict_source", "passed", "doubtful", "profile")


@dataclass(frozen=True)
class Scope:
    run: int | None = None
    dataset: int | None = None
    filters: Filters = field(default_factory=Filters)
    resolving: bool = False  # the curators' queue
    mine: bool = False  # only cases that were assigned to the person
    part: "Slice | None" = None  # of the run, by any column

    @classmethod
    def of(cls, query: Any) -> "Scope":
        """From an address: run, dataset, queue=escalated, mine=yes, flag, column and value…"""
        return cls(
            run=_key(query, "run"),
            dataset=_key(query, "dataset"),
            filters=Filters.of({name: query.get(name) for name in OF_THE_TASK + OF_THE_SCORE}),
            resolving=query.get("queue") == Queue.ESCALATED,
            mine=query.get("mine") == "yes",
            part=_slice(query),
        )

    def check(self, by: User) -> None:
        if not by.is_reviewer:
            raise UserError("Only a reviewer can take cases.")
        if self.resolving and not by.is_curator:
            raise UserError("Only a curator can resolve cases.")

    @property
    def queue(self) -> str:
        return Queue.ESCALATED if self.resolving else Queue.OPEN

    @property
    def is_narrowed(self) -> bool:
        return self != Scope(resolving=self.resolving)

    @property
    def tells_the_score(self) -> bool:
        """To be served under such a filter would give a blind case away, so none is."""
        return bool(self.part) or any(getattr(self.filters, name) for name in OF_THE_SCORE)

    def runs(self) -> QuerySet[Run]:
        """Those that cases may come from."""
        runs = Run.ready.all()
        if self.run:
            runs = runs.filter(dataset__in=Run.objects.filter(pk=self.run).values("dataset"))
        return runs.filter(dataset=self.dataset) if self.dataset else runs

    def narrow(self, rows: QuerySet[F]) -> QuerySet[F]:
        """Verdicts, or tallies. A slice cuts across those, and is left to the caller."""
        rows = self._in_any_run(rows.filter(run=self.run) if self.run else rows)
        rows = self._in_slice(rows)
        return rows.filter(blind=False) if self.tells_the_score else rows

    def may_hold_blind(self) -> bool:
        """Far cheaper than to build the queries that would find none."""
        return bool(_a_blind_case(queue=self.queue))

    def blind_cases(self) -> QuerySet[Verdict]:
        """One run's blind cases bring the other runs' on those tasks, so none tells its model."""
        if self.tells_the_score:
            return Verdict.objects.none()
        cases = self._in_any_run(Verdict.objects.filter(queue=self.queue, rank__lt=0))
        if self.run:
            held = BlindCase.objects.filter(task=OuterRef("task"), result__run=self.run)
            cases = cases.filter(Exists(held))
        return cases

    def few_tallies(self) -> list[int] | None:
        """Under a rare filter, the keys of the tallies that hold its cases."""
        sizes = dict(_tally_sizes(scope=self)) if self.filters else None
        return None if sizes is None or sum(sizes.values()) > RARE else list(sizes)

    def crowded_runs(self, *, reading: int = 0) -> list[int] | None:
        """The runs that hold its cases, where it is quicker to ask each than to pass the rest.

        The rest may be another dataset, or a large run that is still being imported.
        `reading`: how many cases the caller would then look up, one by one.
        """
        runs = [] if self.run else _waiting_by_run(scope=self)
        own = [run for run, _, wanted in runs if wanted]
        others = sum(waiting for _, waiting, wanted in runs if not wanted)
        return own if others > A_QUERY * len(own) + A_LOOK_UP * reading else None

    def other_cases(self, few_tallies: Collection[int] | None) -> QuerySet[Verdict]:
        """The few cases of a rare filter are fetched and sorted, not sought along the queue."""
        cases = Verdict.objects.filter(rank__gte=0)
        if few_tallies is not None:
            return self._in_slice(cases.filter(tally_key__in=few_tallies))
        return self.narrow(cases.filter(queue=self.queue))

    def _in_slice(self, rows: Any) -> Any:
        return self.part.narrow(rows) if self.part and rows.model is Verdict else rows

    def _in_any_run(self, rows: QuerySet[F]) -> QuerySet[F]:
        # Said as "not in", or the database would go run by run and then sort the whole queue.
        wanted = Q(scoring__isnull=False)
        if self.dataset:
            wanted &= Q(dataset=self.dataset)
        rows = rows.exclude(run__in=Run.objects.exclude(wanted).values("pk"))
        return self.filters.narrow(rows) if self.filters else rows


@prepared
def _a_blind_case(*, queue: str) -> QuerySet[Verdict, Any]:
    return Verdict.objects.filter(queue=queue, rank__lt=0).values_list("pk")[:1]


@prepared
def _tally_sizes(*, scope: Scope) -> QuerySet[Tally, tuple[int, int]]:
    return scope.narrow(Tally.objects.filter(queue=scope.queue)).values_list("key", "count")


@prepared
def _waiting_by_run(*, scope: Scope) -> QuerySet[Tally, Any]:
    wanted = scope.narrow(Tally.objects.filter(run=OuterRef("run"), queue=scope.queue))
    runs = Tally._base_manager.filter(queue=scope.queue).values_list("run")
    return runs.annotate(waiting=Sum("count")).annotate(wanted=Exists(wanted))


def _slice(query: Any) -> "Slice | None":
    if not (query.get("column") and query.get("value")):
        return None
    from review.ledger.slices.selectors import slice_in  # NumPy is slow to load

    run = Run.ready.filter(pk=_key(query, "run") or 0).first()
    if run is None:
        raise UserError("A slice is of one run. Choose the run too.")
    return slice_in(run, query)


def _key(query: Any, name: str) -> int | None:
    text = str(query.get(name) or "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 19):
        raise UserError(f"{name} must be the number of a {name}.")
    return int(text) if text else None
