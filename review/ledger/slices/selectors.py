"""A run's slices as they stand now: their tallies, and their results."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from review.ledger.slices.binning import Cell, label_of
from review.ledger.slices.models import SliceColumn, SliceMember
from review.ledger.slices.preparing import (
    SCORED,
    Arrays,
    check_name,
    kind_of,
    prepare,
    unpacked,
)
from review.ledger.verdicts.models import Tally, Verdict
from review.ledger.verdicts.moments import in_a_moment
from review.ledger.verdicts.watching import rows_in

AT_ONCE = 20_000  # results. A request prepares no more than these by itself.
_FEW = 5000  # members, which are then fetched and sorted, not sought along another index
_facets = attrgetter(*SCORED)


class Unprepared(UserError):
    def __init__(self, name: str, job: Job | None = None) -> None:
        super().__init__(f"The results are being grouped by {name}. Try again shortly.")
        self.job = job


@dataclass(frozen=True)
class Slices:
    column: SliceColumn

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def values(self) -> list[Cell]:
        return list(self.column.values)

    @cached_property
    def labels(self) -> list[str]:
        return [label_of(value) for value in self.column.values]

    @property
    def arrays(self) -> Arrays:
        return _arrays(self.column.pk, self.column.token)

    def one(self, label: str) -> "Slice":
        if label not in self.labels:
            raise unknown(self.name, label[:200], self.labels)
        return Slice(self, self.labels.index(label))

    def codes_of(self, result_pks: np.ndarray) -> np.ndarray:
        return np.asarray(self.arrays.codes[np.searchsorted(self.arrays.results, result_pks)])

    def sums(self, tallies: Sequence[Tally]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How all of the run's tallies split: codes, places in `tallies`, and the three sums.

        Decisions move results between the tallies of one kind of score, and never out of it. So
        the largest tally of each kind is what the others leave, and only their rows are read.
        """
        arrays, kinds = self.arrays, [_kind(_facets(tally)) for tally in tallies]
        by_size = sorted(range(len(tallies)), key=lambda at: tallies[at].count)
        largest = {kinds[at]: at for at in by_size}
        rest = {tallies[at].key: at for at in by_size if largest[kinds[at]] != at}
        rows, keys = rows_in([tallies[at] for at in rest.values()], "slices"), sorted(rest)
        places = np.array([rest[key] for key in keys], np.int64)[
            np.searchsorted(np.array(keys, np.int64), rows["key"])
        ]
        pks, sums = rows["result"], rows["sums"]
        try:
            bulk = np.array([largest[kind] for kind in arrays.cell_kinds.tolist()], np.int64)
        except KeyError:  # the run is being scored again
            raise Unprepared(self.name) from None
        leaves = np.array([largest[kind] for kind in kinds], np.int64)[places]
        codes = np.tile(self.codes_of(pks), 2)
        cells = np.append(arrays.cell_codes, codes) * len(tallies) + np.concatenate(
            [bulk, places, leaves]
        )
        pairs, numbers = np.unique(cells, return_inverse=True)
        totals = np.zeros((len(pairs), 3), np.int64)
        np.add.at(totals, numbers, np.concatenate([arrays.cell_sums, sums, -sums]))
        some = totals[:, 0] > 0
        return pairs[some] // len(tallies), pairs[some] % len(tallies), totals[some]

    def tallies(self, tallies: Sequence[Tally], *, alike: Sequence[str] = ()) -> list[list[Tally]]:
        """Each slice's. With `alike`, those that agree in these facets are merged, to save time."""
        codes, places, sums = self.sums(tallies)
        first: dict[Any, int] = {}
        facets = attrgetter(*alike or ("key",))
        merged = np.array([first.setdefault(facets(t), at) for at, t in enumerate(tallies)])
        pairs, numbers = np.unique(codes * len(tallies) + merged[places], return_inverse=True)
        totals, found = np.zeros((len(pairs), 3), np.int64), defaultdict(list)
        np.add.at(totals, numbers, sums)
        for pair, total in zip(pairs.tolist(), totals.tolist(), strict=True):
            found[pair // len(tallies)].append(_part(tallies[pair % len(tallies)], total))
        return [found[code] for code in range(len(self.labels))]


@dataclass(frozen=True)
class Slice:
    of: Slices
    code: int

    @property
    def label(self) -> str:
        return self.of.labels[self.code]

    @property
    def query(self) -> dict[str, str]:
        return {"column": self.of.name, "value": self.label}

    def tallies(self, tallies: Sequence[Tally] | None = None) -> list[Tally]:
        """Unsaved, with the keys of the run's own. Pass all of those where they are at hand."""
        if tallies is None:
            tallies = list(Tally.objects.filter(run=self.of.column.run_id))
        codes, places, sums = self.of.sums(tallies)
        own = zip(
            places[codes == self.code].tolist(), sums[codes == self.code].tolist(), strict=True
        )
        return [_part(tallies[place], total) for place, total in own]

    def within(self, tallies: QuerySet[Tally]) -> list[Tally]:
        """Its share of some of the run's tallies, such as those that filters leave."""
        keys = set(tallies.values_list("key", flat=True))
        return [tally for tally in self.tallies() if tally.key in keys]

    def narrow(self, verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
        members = SliceMember.objects.filter(column=self.of.column.pk, code=self.code)
        arrays = self.of.arrays
        if arrays.cell_sums[arrays.cell_codes == self.code, 0].sum() <= _FEW:
            return verdicts.filter(pk__in=members.values("result"))
        return verdicts.filter(Exists(members.filter(result=OuterRef("pk"))))


def slices_of(run: Run, name: str) -> Slices:
    """Call it before a moment begins: the first use of a column writes, or starts a job to."""
    check_name(run, name)
    ready = run.slice_columns.defer("arrays").filter(name=name)
    if column := ready.filter(scoring=run.scoring_id).first():
        return Slices(column)
    if in_a_moment():
        raise Unprepared(name)
    if (run.result_count or 0) > AT_ONCE:
        raise Unprepared(name, _job(run, name))
    prepare(run, name)
    return Slices(ready.get())


def slice_in(run: Run, query: Any) -> Slice | None:
    """The one that an address names with `column` and `value`."""
    name, label = query.get("column"), query.get("value")
    return slices_of(run, name).one(label) if name and label else None


def _job(run: Run, name: str) -> Job:
    assert run.scoring
    jobs = Job.objects.filter(kind="prepare_slices", created_at__gte=run.scoring.created_at)
    last = jobs.filter(arguments__run_pk=run.pk, arguments__column=name).order_by("-pk").first()
    if last and last.state == Job.State.FAILED:
        last.delete()  # it is told once, and the next request tries again
        raise UserError(last.error)
    if last and last.state in Job.OPEN:
        return last
    return running.start("prepare_slices", run_pk=run.pk, column=name)


def _part(tally: Tally, sums: list[int]) -> Tally:
    part = copy(tally)
    part.count, part.score_sum, part.priority_sum = sums
    return part


_kind = lru_cache(maxsize=20_000)(kind_of)


@lru_cache(maxsize=8)  # each takes 20 MB for a million results
def _arrays(column_pk: int, token: UUID) -> Arrays:
    return unpacked(SliceColumn.objects.get(pk=column_pk))
