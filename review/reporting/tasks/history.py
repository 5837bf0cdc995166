"""How a task came to be what it is."""

from dataclasses import dataclass

from datasets.tasks.models import Task, Version
from datasets.versions.diffs import TaskDiff
from datasets.versions.models import Change


@dataclass(frozen=True)
class Step:
    version: Version
    diff: TaskDiff | None  # None where the task came in
    changes: list[Change]


def history_of(task: Task) -> list[Step]:
    """Newest first. The last step is the task's arrival."""
    dataset = task.dataset
    revisions = list(task.revisions.filter(since__lte=dataset.version).order_by("since"))
    numbers = [task.since, *(revision.since for revision in revisions)]
    versions = {
        v.number: v for v in dataset.versions.filter(number__in=numbers).select_related("by")
    }
    changes = list(task.changes.select_related("by").order_by("pk"))
    first = versions[task.since]
    added_by = first.changes.filter(task=None, value__task_id=task.task_id).select_related("by")
    steps, before = [Step(first, None, list(added_by))], task.source
    for revision in revisions:
        version, after = versions[revision.since], task.source.edited(revision.fields)
        made = [change for change in changes if change.version_id == version.pk]
        steps.append(Step(version, TaskDiff(task.pk, before, after), made))
        before = after
    return steps[::-1]
