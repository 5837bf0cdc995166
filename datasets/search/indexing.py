"""Bringing a dataset's index up to its current version, at the cost of what changed since."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from capbench_site.core.bulk import batches, insert_rows, pages_of, short_write
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from datasets.search.facets import facet_mark, facets_of
from datasets.search.models import IndexedVersion, TaskWords
from datasets.search.words import words_of
from datasets.tasks.conversations import text_of
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import revised_between, states_of, tasks_after
from datasets.tasks.state import TaskState

INDEXED_AT_ONCE = 4000  # tasks; a page leaves more to the worker


def last_indexed(dataset: Dataset) -> IndexedVersion:
    found = IndexedVersion.objects.filter(dataset=dataset, number__lte=dataset.version)
    return found.order_by("number").last() or IndexedVersion(number=0, counts={})


def backlog(dataset: Dataset) -> int:
    """At most this many tasks wait to be indexed."""
    later = dataset.versions.filter(number__gt=last_indexed(dataset).number)
    return sum(added + revised for added, revised in later.values_list("added", "revised"))


def index_of(dataset: Dataset, progress: Progress = SILENT) -> IndexedVersion:
    if (last := last_indexed(dataset)).number == dataset.version:
        return last
    with held(f"index:{dataset.pk}"):
        dataset.refresh_from_db()
        last = last_indexed(dataset)
        return last if last.number == dataset.version else _catch_up(dataset, last, progress)


def _catch_up(dataset: Dataset, last: IndexedVersion, progress: Progress) -> IndexedVersion:
    progress.stage("Preparing the search", backlog(dataset))
    counts = Counter({(f, v): n for f, some in last.counts.items() for v, n in some.items()})

    def index(tasks: list[Task]) -> None:
        states = states_of(tasks, dataset.version)
        counts.update(facet for state in states.values() for facet in facets_of(state))
        _write_words(dataset, states)
        progress.advance(len(tasks))

    for keys in batches(revised_between(dataset, last.number, dataset.version)):
        known = list(Task.objects.filter(pk__in=keys, since__lte=last.number))
        counts.subtract(f for old in states_of(known, last.number).values() for f in facets_of(old))
        index(known)
    for tasks in pages_of(tasks_after(dataset, last.number, dataset.version), "position"):
        index(tasks)
    by_facet: dict[str, dict[str, int]] = defaultdict(dict)
    for (facet, value), count in (+counts).items():
        by_facet[facet][value] = count
    return IndexedVersion.objects.create(dataset=dataset, number=dataset.version, counts=by_facet)


def _write_words(dataset: Dataset, states: Mapping[int, TaskState]) -> None:
    rows = [(pk, _words(dataset.pk, state)) for pk, state in states.items()]
    with short_write():
        TaskWords.objects.filter(pk__in=states).delete()
        insert_rows(TaskWords, ("task", "words"), rows)


def _words(dataset_pk: int, task: TaskState) -> str:
    texts = (
        *(task.task_id, task.input_text, task.facts, *task.choices),
        *(() if task.choices else task.accepted + task.incorrect_references),
        *(mark["reason"] for mark in task.quality_flags.values()),
        *map(text_of, reversed(task.earlier_turns)),
    )
    marks = (facet_mark(*facet) for facet in (("dataset", dataset_pk), *facets_of(task)))
    return " ".join([*marks, *words_of(" ".join(texts))])
