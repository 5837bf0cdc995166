"""Bringing the index up to the current version, at the cost of what changed since."""

import struct
from collections import defaultdict
from collections.abc import Sequence

from capbench_site.core.bulk import batches, delete_in_batches, insert_rows, pages_of, short_write
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from datasets.browsing.models import IndexedVersion, Posting, Segment
from datasets.browsing.search import Index
from datasets.browsing.terms import terms_of
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import revised_between, states_of, tasks_in, version_of

SEGMENT = 10_000


def last_indexed(dataset: Dataset) -> IndexedVersion:
    found = IndexedVersion.objects.filter(dataset=dataset, number__lte=dataset.version)
    return found.order_by("number").last() or IndexedVersion(number=0, task_count=0)


def backlog(dataset: Dataset) -> int:
    """At most this many tasks wait to be indexed."""
    later = dataset.versions.filter(number__gt=last_indexed(dataset).number)
    return sum(added + revised for added, revised in later.values_list("added", "revised"))


def index_of(dataset: Dataset, progress: Progress = SILENT) -> Index:
    if last_indexed(dataset).number < dataset.version:
        with held(f"index:{dataset.pk}"):
            dataset.refresh_from_db()
            _catch_up(dataset, progress)
    return Index(last_indexed(dataset))


def _catch_up(dataset: Dataset, progress: Progress) -> None:
    last = last_indexed(dataset)
    if last.number == dataset.version:
        return
    progress.stage("Preparing the search", backlog(dataset))
    unfinished = Segment.objects.filter(dataset=dataset, version__gt=last.number)
    delete_in_batches(Posting.objects.filter(segment__in=unfinished))
    unfinished.delete()
    for keys in batches(revised_between(dataset, last.number, dataset.version)):
        known = list(Task.objects.filter(pk__in=keys, position__lt=last.task_count))
        _write_segment(dataset, known, overrule=True)
        progress.advance(len(known))
    new = tasks_in(dataset).filter(position__gte=last.task_count)
    for tasks in pages_of(new, "position", SEGMENT):
        _write_segment(dataset, tasks, overrule=False)
        progress.advance(len(tasks))
    count = version_of(dataset).task_count
    indexed = IndexedVersion(dataset=dataset, number=dataset.version, task_count=count)
    indexed.counts = Index(indexed).count_facets()
    indexed.save()


def _write_segment(dataset: Dataset, tasks: Sequence[Task], *, overrule: bool) -> None:
    states = states_of(tasks, dataset.version)
    postings: dict[str, list[int]] = defaultdict(list)
    for task in tasks:
        for term in terms_of(states[task.pk]):
            postings[term].append(task.position)
    overruled = _packed([task.position for task in tasks] if overrule else [])
    segment = Segment.objects.create(dataset=dataset, version=dataset.version, overrules=overruled)
    for terms in batches(sorted(postings), 10_000):
        rows = [(dataset.pk, segment.pk, term.encode(), _packed(postings[term])) for term in terms]
        with short_write():
            insert_rows(Posting, ("dataset", "segment", "term", "positions"), rows)


def _packed(positions: list[int]) -> bytes:
    return struct.pack(f"<{len(positions)}I", *positions)
