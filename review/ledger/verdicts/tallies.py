"""Keeping a run's tallies in step with its verdicts."""

from collections import defaultdict
from functools import lru_cache
from operator import attrgetter
from typing import Any

from capbench_site.core.bulk import batches, insert_rows
from capbench_site.core.canonical import digest
from review.ledger.verdicts.models import Facets, Tally, Verdict

FACETS = tuple(field.attname for field in Facets._meta.fields)
SUMS = ("count", "score_sum", "priority_sum")
_facets_of = attrgetter(*FACETS)


def tally_key(verdict: Verdict) -> int:
    return _key(_facets_of(verdict))


@lru_cache(maxsize=4096)
def _key(facets: tuple[Any, ...]) -> int:
    return int(digest(facets)[:15], 16)


class TallyChanges:
    def __init__(self) -> None:
        self._changes: dict[tuple[Any, ...], list[int]] = defaultdict(lambda: [0, 0, 0])

    def add(self, verdict: Verdict, sign: int = 1) -> None:
        sums = self._changes[_facets_of(verdict)]
        sums[0] += sign
        sums[1] += sign * round((verdict.score_value or 0) * Tally.UNIT)
        sums[2] += sign * round(verdict.priority * Tally.UNIT)

    def take_away(self, verdict: Verdict) -> None:
        self.add(verdict, -1)

    def save(self) -> None:
        """The caller holds the dataset's lock."""
        for batch in batches(item for item in self._changes.items() if any(item[1])):
            changes = {_key(facets): (facets, sums) for facets, sums in batch}
            stored = Tally.objects.filter(key__in=changes).values_list("key", *SUMS)
            before = {key: sums for key, *sums in stored}
            rows = [
                (key, *facets, *map(sum, zip(sums, before.get(key, (0, 0, 0)), strict=True)))
                for key, (facets, sums) in changes.items()
            ]
            insert_rows(Tally, ("key", *FACETS, *SUMS), rows, replace_on=("key",))
            Tally.objects.filter(key__in=changes, count=0).delete()
