"""Keeping a run's tallies in step with its verdicts."""

from collections import defaultdict
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.db import connection

from capbench_site.core.canonical import digest
from review.ledger.verdicts.models import Facets, Tally, Verdict

FACETS = tuple(field.attname for field in Facets._meta.fields)
SUMS = ("count", "score_sum", "priority_sum")
TALLY_COLUMNS = ("key", *FACETS, *SUMS)
_facets_of = attrgetter(*FACETS)
_ADD = "INSERT INTO review_tally ({}) VALUES ({}) ON CONFLICT (key) DO UPDATE SET {}".format(
    ", ".join(TALLY_COLUMNS),
    ", ".join(["%s"] * len(TALLY_COLUMNS)),
    ", ".join(f"{name} = review_tally.{name} + excluded.{name}" for name in SUMS),
)
_DROP_IF_EMPTY = "DELETE FROM review_tally WHERE key = %s AND count = 0"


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

    def rows(self) -> list[tuple[Any, ...]]:
        """As `TALLY_COLUMNS`."""
        return [(_key(at), *at, *sums) for at, sums in self._changes.items() if any(sums)]

    def save(self) -> None:
        """Added in the database, with no read first. The caller holds the dataset's lock."""
        if rows := self.rows():
            emptied = [row[:1] for row in rows if row[-len(SUMS)] < 0]
            with connection.cursor() as cursor:
                cursor.executemany(_ADD, rows)
                if emptied:
                    cursor.executemany(_DROP_IF_EMPTY, emptied)
