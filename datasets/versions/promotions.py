"""References that came from a run's own answers, and so cannot score that run."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import QuerySet

from capbench_site.core.bulk import batches
from capbench_site.core.prepared import prepared
from datasets.tasks.models import Task
from datasets.tasks.selectors import states_of
from datasets.tasks.state import TaskState
from datasets.versions.models import Change


@prepared
def _published(task_pks: Collection[int], version: int) -> QuerySet[Change, Any]:
    changes = Change.objects.filter(task__in=task_pks, version__number__lte=version)
    return changes.values_list("task_id", "from_runs")


def promoted_from(task_pks: Collection[int], version: int) -> dict[int, set[int]]:
    """For each task that review gave its answers, the runs that they were found in."""
    runs: dict[int, set[int]] = defaultdict(set)
    for keys in batches(task_pks):
        for task_pk, run_pks in _published(keys, version):
            runs[task_pk].update(run_pks)
    return {task_pk: run_pks for task_pk, run_pks in runs.items() if run_pks}


def states_to_score(tasks: Iterable[Task], version: int, run_pk: int) -> dict[int, TaskState]:
    """As `states_of`, but a task stays open for the runs that gave it its answers."""
    return as_the_run_sees(states_of(tasks, version), version, run_pk)


def as_the_run_sees(
    states: dict[int, TaskState], version: int, run_pk: int
) -> dict[int, TaskState]:
    once_open = [pk for pk, state in states.items() if state.came_open]
    for task_pk, run_pks in promoted_from(once_open, version).items():
        if run_pk in run_pks:
            states[task_pk] = states[task_pk].opened()
    return states
