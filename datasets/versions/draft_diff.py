"""The draft, task by task: what its changes come to, and who made them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from capbench_site.core.errors import UserError
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import states_of, tasks_in
from datasets.tasks.state import TaskState
from datasets.versions.diffs import TaskDiff
from datasets.versions.drafts import draft_of, stamp_of, stored_task
from datasets.versions.edits import apply
from datasets.versions.models import Change


@dataclass(frozen=True)
class DraftedTask:
    diff: TaskDiff
    changes: Sequence[Change]
    problem: str = ""  # why it cannot be published

    @property
    def stamp(self) -> str:
        return stamp_of(self.changes)


def drafted_task(task_pk: int, before: TaskState, changes: Sequence[Change]) -> DraftedTask:
    after, problem = before, ""
    try:
        for change in changes:
            after = apply(after, change.kind, change.value)
    except UserError as error:
        problem = str(error)
    return DraftedTask(TaskDiff(task_pk, before, after), changes, problem)


class DraftDiff:
    """Slices load only their own tasks."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        groups: dict[tuple[bool, int], list[int]] = defaultdict(list)
        for pk, task_pk in draft_of(dataset).values_list("pk", "task_id"):
            groups[task_pk is None, task_pk or pk].append(pk)
        self._groups = list(groups.values())
        self.added = sum(new for new, _ in groups)
        self.changed = len(groups) - self.added

    def __len__(self) -> int:
        return len(self._groups)

    def __getitem__(self, part: slice) -> list[DraftedTask]:
        wanted = self._groups[part]
        found = Change.objects.select_related("by").in_bulk(pk for group in wanted for pk in group)
        groups = [[found[pk] for pk in group if pk in found] for group in wanted]
        tasks = Task.objects.filter(pk__in={change.task_id for change in found.values()} - {None})
        states = states_of(tasks, self.dataset.version)
        new_ids = [change.value["task_id"] for change in found.values() if not change.task_id]
        clashing = tasks_in(self.dataset).filter(task_id__in=new_ids)
        taken = set(clashing.values_list("task_id", flat=True))
        return [
            drafted_task(pk, states[pk], changes)
            if (pk := changes[0].task_id)
            else _new_task(changes[0], taken)
            for changes in groups
            if changes
        ]

    def __iter__(self) -> Iterator[DraftedTask]:
        for start in range(0, len(self), 500):
            yield from self[start : start + 500]


def _new_task(change: Change, taken: set[str]) -> DraftedTask:
    state = stored_task(change.value)
    problem = "A task with this id was imported meanwhile." if state.task_id in taken else ""
    return DraftedTask(TaskDiff(None, None, state), [change], problem)
