"""Finding tasks by words and facets. It reads the postings asked for, and no task."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from datasets.browsing.models import IndexedVersion, Posting, Segment
from datasets.browsing.terms import FACET_MARK, FACETS, facet_term, words_of
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import tasks_in

MOST_WORDS = 20
SHORTEST_PREFIX = 3
_AFTER = b"\xff"  # UTF-8 never holds it


@dataclass(frozen=True)
class Query:
    text: str
    facets: Mapping[str, str]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Query":
        facets = {name: given[name] for name in FACETS if given.get(name)}
        return cls((given.get("q") or "").strip(), facets)

    def __bool__(self) -> bool:
        return bool(self.text or self.facets)


class Index:
    def __init__(self, version: IndexedVersion) -> None:
        self.version = version
        segments = Segment.objects.filter(dataset=version.dataset_id, version__lte=version.number)
        self._segments = dict(segments.order_by("pk").values_list("pk", "overrules"))
        self._holder = np.zeros(version.task_count, np.int64)  # 0: its first segment
        for pk, positions in self._segments.items():
            self._holder[np.frombuffer(positions, "<u4")] = pk

    def positions(self, query: Query) -> list[int]:
        """The tasks that have every word and facet, in import order."""
        words = list(dict.fromkeys(words_of(query.text)))[:MOST_WORDS]
        found = np.full(self.version.task_count, bool(words) or not query.text)
        for facet in query.facets.items():
            found &= self._having(facet_term(*facet), prefix=False)
        for word in words:
            found &= self._having(word, prefix=len(word) >= SHORTEST_PREFIX and not word.isdigit())
        return np.flatnonzero(found).tolist()

    def count_facets(self) -> dict[str, dict[str, int]]:
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        postings = self._postings(FACET_MARK, prefix=True)
        for term, segment, packed in postings.values_list("term", "segment", "positions"):
            facet, _, value = bytes(term)[1:].decode().partition("=")
            if count := len(self._live(segment, packed)):
                counts[facet][value] = counts[facet].get(value, 0) + count
        return dict(counts)

    def _having(self, term: str, *, prefix: bool) -> NDArray[np.bool_]:
        having = np.zeros(self.version.task_count, np.bool_)
        postings = self._postings(term.encode(errors="replace"), prefix=prefix)
        for segment, packed in postings.values_list("segment", "positions"):
            having[self._live(segment, packed)] = True
        return having

    def _postings(self, term: bytes, *, prefix: bool) -> QuerySet[Posting]:
        postings = Posting.objects.filter(dataset=self.version.dataset_id)
        return postings.filter(term__gte=term, term__lte=term + _AFTER if prefix else term)

    def _live(self, segment: int, packed: bytes | memoryview) -> NDArray[np.uint32]:
        positions = np.frombuffer(packed if segment in self._segments else b"", "<u4")
        holder = self._holder[positions]
        return positions[(holder == 0) | (holder == segment)]


def matching(dataset: Dataset, index: Index, query: Query) -> list[int]:
    """Positions. A task whose id is the very text comes first."""
    positions = index.positions(query)
    named = tasks_in(dataset).filter(task_id=query.text).first() if query.text else None
    if named and (named.position in positions or not query.facets):
        return [named.position, *(at for at in positions if at != named.position)]
    return positions


def tasks_at(dataset: Dataset, positions: Sequence[int]) -> list[Task]:
    found = {task.position: task for task in dataset.tasks.filter(position__in=positions)}
    return [found[position] for position in positions]
