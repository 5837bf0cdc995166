"""Reading datasets and tasks as they stand in a version."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import compress
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.bulk import among, batches, pages_of, plain_values
from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.core.prepared import prepared
from datasets.tasks.models import Dataset, Revision, Task, Version
from datasets.tasks.state import LABELS, STORED, TaskState, stored_state

SAMPLED = 50


def find_dataset(name: str) -> Dataset:
    dataset = Dataset.published.filter(name=name.strip()).first()
    if dataset is None:
        raise unknown("dataset", name, list(Dataset.published.values_list("name", flat=True)))
    return dataset


def version_of(dataset: Dataset, number: int | None = None) -> Version:
    wanted = dataset.version if number is None else number
    if not 1 <= wanted <= dataset.version:
        raise UserError(f"{dataset.name} has no version {wanted}; its last is {dataset.version}.")
    return Version.objects.get(dataset=dataset, number=wanted)


def tasks_in(dataset: Dataset, version: int | None = None) -> QuerySet[Task]:
    return Task.objects.filter(dataset=dataset, since__lte=version or dataset.version)


def tasks_after(dataset: Dataset, one: int, other: int) -> QuerySet[Task]:
    """Those that came in after version `one`, up to `other`. It reads none of the earlier ones."""
    later = Task.objects.filter(dataset=dataset, position__gte=next_position(dataset, one))
    return later.filter(since__lte=other)


def next_position(dataset: Dataset, version: int) -> int:
    """Positions only rise. They have gaps where tasks were erased."""
    known = Task.objects.filter(dataset=dataset, since__lte=version).order_by("-position")
    last = known.values_list("position", flat=True).first() if version else None
    return 0 if last is None else last + 1


@prepared
def _revised(task_pks: Collection[int], version: int, *, column: str) -> QuerySet[Revision, Any]:
    revisions = Revision.objects.filter(task__in=task_pks, since__lte=version)
    return revisions.order_by("since").values_list("task_id", column)


@prepared
def _came_excluded(task_pks: Collection[int]) -> QuerySet[Task, Any]:
    return Task.objects.filter(pk__in=task_pks, excluded=True).values_list("pk", "excluded")


def states_of(tasks: Iterable[Task], version: int) -> dict[int, TaskState]:
    """Each task's state in that version, by primary key."""
    return revise({task.pk: task.source for task in tasks}, version)


def sources_of(task_pks: Collection[int]) -> dict[int, TaskState]:
    """`Task.source` for each, without the cost of its model."""
    rows = plain_values(Task.objects.filter(pk__in=among(task_pks)), "pk", *STORED)
    return {row[0]: stored_state(row[1:]) for row in rows}


def revise(states: dict[int, TaskState], version: int) -> dict[int, TaskState]:
    """Lays that version's revisions over the sources, in place."""
    for keys in batches(states):
        for pk, fields in dict(_revised(keys, version, column="fields")).items():
            states[pk] = states[pk].edited(fields)
    return states


def state_of(task: Task, version: int | None = None) -> TaskState:
    return states_of([task], version or task.dataset.version)[task.pk]


def each_task(dataset: Dataset, version: int | None = None) -> Iterator[tuple[Task, TaskState]]:
    """The whole version in import order, in flat memory."""
    for tasks in pages_of(tasks_in(dataset, version), "position"):
        states = states_of(tasks, version or dataset.version)
        yield from ((task, states[task.pk]) for task in tasks)


def excluded_among(task_pks: Collection[int], version: int) -> set[int]:
    excluded = dict([*_came_excluded(task_pks), *_revised(task_pks, version, column="excluded")])
    return {pk for pk, out in excluded.items() if out}


def revised_between(dataset: Dataset, one: int, other: int) -> list[int]:
    """The primary keys of the tasks that may differ between two versions."""
    low, high = sorted((one, other))
    revisions = Revision.objects.filter(dataset=dataset, since__gt=low, since__lte=high)
    return sorted(set(revisions.values_list("task_id", flat=True)))


class Histories:
    """Every past state of those among some tasks that were ever revised."""

    def __init__(self, task_pks: Collection[int]) -> None:
        self._states: dict[int, list[tuple[int, TaskState]]] = defaultdict(list)
        revisions = Revision.objects.filter(task__in=task_pks).select_related("task")
        for revision in revisions.order_by("since"):
            states = self._states[revision.task_id]
            if not states:
                states.append((0, revision.task.source))
            states.append((revision.since, states[0][1].edited(revision.fields)))

    def at(self, task_pk: int, version: int) -> TaskState | None:
        """None where the task never changed."""
        states = self._states.get(task_pk, ())
        return next((state for since, state in reversed(states) if since <= version), None)


def slices_of(task_pks: Collection[int], version: int) -> dict[int, tuple[str, str, str]]:
    """Each task's source, category and subcategory, without loading its text."""
    tasks = Task.objects.filter(pk__in=among(task_pks))
    imported = tasks.values_list("pk", "source_dataset", "category", "subcategory")
    slices = {pk: (source, category, subcategory) for pk, source, category, subcategory in imported}
    revised = Revision.objects.filter(task__in=among(task_pks)).values("task")
    for pk, state in states_of(Task.objects.filter(pk__in=revised), version).items():
        slices[pk] = (state.source_dataset, state.category, state.subcategory)
    return slices


def columns_of(dataset: Dataset) -> list[str]:
    """Those that came with its first and last tasks or their answers, and those already shown."""
    tasks = tasks_in(dataset).order_by("position").values_list("pk", flat=True)
    some = Task.objects.filter(pk__in=[*tasks[:SAMPLED], *tasks.reverse()[:SAMPLED]])
    names = set(dataset.shown_columns)
    for own, answers, *labels in some.values_list("metadata", "results__metadata", *LABELS):
        names.update(own, answers or (), compress(LABELS, labels))
    return sorted(names, key=str.casefold)
