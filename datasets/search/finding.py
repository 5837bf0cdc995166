"""Finding tasks by words and facets. It asks the index, and reads no task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from datasets.search.facets import FACETS, facet_mark
from datasets.search.fulltext import rows_holding
from datasets.search.models import TaskWords
from datasets.search.words import words_of
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import tasks_in

MOST_WORDS = 20
SHORTEST_PREFIX = 3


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


def holding(dataset: Dataset, query: Query) -> list[int]:
    """The keys of the tasks with every word and facet, in import order. Call `index_of` first."""
    words = words_of(query.text)[:MOST_WORDS]
    if query.text and not words:
        return []
    starts = [word for word in words if len(word) >= SHORTEST_PREFIX and not word.isdigit()]
    marks = [facet_mark(*facet) for facet in (("dataset", dataset.pk), *query.facets.items())]
    return sorted(rows_holding(TaskWords, [*marks, *set(words).difference(starts)], starts))


def matching(dataset: Dataset, query: Query) -> list[int]:
    """The same, but a task whose id is the very text comes first."""
    found = holding(dataset, query)
    named = tasks_in(dataset).filter(task_id=query.text).first() if query.text else None
    if named and (named.pk in found or not query.facets):
        return [named.pk, *(pk for pk in found if pk != named.pk)]
    return found


def tasks_with(pks: Sequence[int]) -> list[Task]:
    found = Task.objects.in_bulk(pks)
    return [found[pk] for pk in pks if pk in found]
