"""Edits gather in a dataset's draft, and count for nothing until it is published."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.tasks.models import Dataset, Task
from datasets.tasks.rows import read_task
from datasets.tasks.selectors import states_of, tasks_in
from datasets.tasks.state import LISTS, TaskState
from datasets.versions.edits import apply
from datasets.versions.models import Change


@dataclass(frozen=True)
class Edit:
    task: Task | None  # None for a new task
    kind: str
    value: Mapping[str, Any]
    reason: str = ""
    origin: str = ""
    from_runs: Sequence[int] = ()


@dataclass
class Outcome:
    """What some changes come to, over the current version."""

    before: dict[int, TaskState] = field(default_factory=dict)
    after: dict[int, TaskState] = field(default_factory=dict)
    added: dict[str, TaskState] = field(default_factory=dict)

    @property
    def revised(self) -> dict[int, TaskState]:
        return {pk: state for pk, state in self.after.items() if state != self.before[pk]}


def draft_of(dataset: Dataset) -> QuerySet[Change]:
    return Change.objects.filter(dataset=dataset, version=None).order_by("pk")


def outcome_of(dataset: Dataset, changes: Sequence[Change]) -> Outcome:
    """Raises `UserError` for a change that cannot be made."""
    task_pks = {change.task_id for change in changes if change.task_id}
    tasks = (task for keys in batches(task_pks) for task in tasks_in(dataset).filter(pk__in=keys))
    before = states_of(tasks, dataset.version)
    outcome = Outcome(before, dict(before))
    for change in changes:
        if change.kind == Change.Kind.ADD_TASK:
            state = stored_task(change.value)
            if state.task_id in outcome.added:
                raise UserError(f"The draft already adds a task {state.task_id!r}.")
            outcome.added[state.task_id] = state
        elif change.task_id in before and change.kind in Change.Kind.values:
            pk = change.task_id
            outcome.after[pk] = apply(outcome.after[pk], change.kind, change.value)
        else:
            raise UserError(f"{change.kind!r} is no change to a task of {dataset.name}.")
    for ids in batches(outcome.added):
        if taken := tasks_in(dataset).filter(task_id__in=ids).first():
            raise UserError(f"{dataset.name} already has a task {taken.task_id!r}.")
    return outcome


def drafted_states(dataset: Dataset, tasks: Sequence[Task]) -> dict[int, TaskState]:
    """These tasks as they will stand once the draft is published."""
    states = states_of(tasks, dataset.version)
    for change in _drafted_for(dataset, states):
        if pk := change.task_id:
            states[pk] = apply(states[pk], change.kind, change.value)
    return states


def _drafted_for(dataset: Dataset, task_pks: Iterable[int | None]) -> Iterator[Change]:
    """None stands for the tasks that the draft adds."""
    for keys in batches(task_pks):
        # By task alone: with the dataset named too, SQLite would walk the whole draft.
        changes = Change.objects.filter(task__in=[pk for pk in keys if pk]).order_by("pk")
        yield from (c for c in changes if c.version_id is None and c.dataset_id == dataset.pk)
        if None in keys:
            yield from draft_of(dataset).filter(task=None)


def draft_changes(*, dataset: Dataset, edits: Iterable[Edit], by: User | None) -> list[Change]:
    """Add edits to the draft, all or none."""
    changes = [_change(dataset, edit, by) for edit in edits]
    return _add_to_draft(dataset, changes, by) if changes else []


@transaction.atomic
def _add_to_draft(dataset: Dataset, changes: list[Change], by: User | None) -> list[Change]:
    dataset = Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)
    touched = {change.task_id for change in changes}
    outcome_of(dataset, [*_drafted_for(dataset, touched), *changes])
    Change.objects.bulk_create(changes)
    content = [[change.task_id, change.kind, change.value, change.reason] for change in changes]
    kinds = sorted({change.kind for change in changes})
    chain.record(
        by, "draft.changed", dataset, changes=len(changes), kinds=kinds, digest=digest(content)
    )
    return changes


def _change(dataset: Dataset, edit: Edit, by: User | None) -> Change:
    value = dict(edit.value)
    if edit.kind == Change.Kind.ADD_TASK:
        value = read_task(value).as_row()
    return Change(
        dataset=dataset,
        task=edit.task,
        kind=edit.kind,
        value=value,
        reason=edit.reason,
        origin=edit.origin,
        from_runs=list(edit.from_runs),
        by=by,
    )


def stored_task(row: Mapping[str, Any]) -> TaskState:
    fields: dict[str, Any] = {k: tuple(v) if k in LISTS else v for k, v in row.items()}
    metadata = dict(fields.pop("metadata"))
    return TaskState(**fields, quality_flags=metadata.pop("quality_flags", {}), metadata=metadata)


@transaction.atomic
def discard_changes(*, dataset: Dataset, changes: QuerySet[Change], by: User | None) -> int:
    Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)
    _, counts = changes.filter(dataset=dataset, version=None).delete()
    count = counts.get(Change._meta.label, 0)
    if count:
        chain.record(by, "draft.discarded", dataset, changes=count)
    return count
