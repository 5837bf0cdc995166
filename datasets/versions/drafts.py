"""Edits gather in a dataset's draft, and count for nothing until it is published."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, QuerySet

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

MOVED = "Someone changed the draft meanwhile, so nothing was done. Look it over again."
REPLACED_BY = "Replaced by "  # begins the reason for which a replaced task is excluded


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
        return {pk: new for pk, new in self.after.items() if _differ(new, self.before[pk])}

    @property
    def cancelled(self) -> set[int]:
        return self.after.keys() - self.revised.keys()


def _differ(one: TaskState, other: TaskState) -> bool:
    return one != other and (one.digest, one.metadata) != (other.digest, other.metadata)


def draft_of(dataset: Dataset) -> QuerySet[Change]:
    return Change.objects.filter(dataset=dataset, version=None).order_by("pk")


def stamp(count: int, last_pk: int) -> str:
    return f"{count}-{last_pk}"


def stamp_of(changes: QuerySet[Change] | Sequence[Change]) -> str:
    """It changes whenever one of them is added or discarded."""
    if isinstance(changes, QuerySet):
        return stamp(**changes.aggregate(count=Count("pk"), last_pk=Max("pk", default=0)))
    return stamp(len(changes), max((change.pk for change in changes), default=0))


def draft_stamp(dataset: Dataset) -> str:
    return stamp_of(draft_of(dataset))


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


def drafted_states(
    dataset: Dataset, tasks: Sequence[Task], without: Container[int] = ()
) -> dict[int, TaskState]:
    """These tasks as they will stand once the draft is published, `without` some changes."""
    states = states_of(tasks, dataset.version)
    for change in _drafted_for(dataset, states):
        if (pk := change.task_id) and change.pk not in without:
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
    """Add edits to the draft, all or none. A task that they bring back as published leaves it."""
    changes = [_change(dataset, edit, by) for edit in edits]
    return _add_to_draft(dataset, changes, by) if changes else []


@transaction.atomic
def _add_to_draft(dataset: Dataset, changes: list[Change], by: User | None) -> list[Change]:
    dataset = Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)
    touched = {change.task_id for change in changes}
    cancelled = outcome_of(dataset, [*_drafted_for(dataset, touched), *changes]).cancelled
    _drop(cancelled)
    kept = Change.objects.bulk_create(c for c in changes if c.task_id not in cancelled)
    content = [[change.task_id, change.kind, change.value, change.reason] for change in changes]
    kinds = sorted({change.kind for change in changes})
    chain.record(
        by, "draft.changed", dataset, changes=len(changes), kinds=kinds, digest=digest(content)
    )
    return kept


def _drop(task_pks: Iterable[int]) -> int:
    found = (Change.objects.filter(task__in=keys, version=None) for keys in batches(task_pks))
    return sum(_delete(changes) for changes in found)


def _delete(changes: QuerySet[Change]) -> int:
    return changes.delete()[1].get(Change._meta.label, 0)


def stored_value(edit: Edit) -> dict[str, Any]:
    return read_task(edit.value).as_row() if edit.kind == Change.Kind.ADD_TASK else dict(edit.value)


def _change(dataset: Dataset, edit: Edit, by: User | None) -> Change:
    return Change(
        dataset=dataset,
        task=edit.task,
        kind=edit.kind,
        value=stored_value(edit),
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
def discard_changes(
    *,
    dataset: Dataset,
    changes: QuerySet[Change],
    stamp: str = "",
    halves: bool = False,
    by: User | None,
) -> int:
    """Changes that then cancel out go too. So does the rest of a replacement, unless `halves`."""
    dataset = Dataset.objects.select_for_update(no_key=True).get(pk=dataset.pk)
    if stamp and stamp != stamp_of(changes):
        raise UserError(MOVED)
    drafted = changes.filter(dataset=dataset, version=None)
    going: dict[int, int | None] = dict(drafted.values_list("pk", "task_id"))
    for both in () if halves else _replacements(dataset):
        if not going.keys().isdisjoint(both):
            going |= both
    count = sum(_delete(Change.objects.filter(pk__in=keys)) for keys in batches(going))
    with suppress(UserError):  # the draft's page names a change that leant on a discarded one
        left = list(_drafted_for(dataset, set(going.values()) - {None}))
        count += _drop(outcome_of(dataset, left).cancelled)
    if count:
        chain.record(by, "draft.discarded", dataset, changes=count)
    return count


def _replacements(dataset: Dataset) -> Iterator[dict[int, int | None]]:
    """For each: the keys of its two changes, with their tasks."""
    draft = draft_of(dataset)
    new = draft.filter(task=None, value__metadata__has_key="replaces").values_list("pk", "value")
    added = defaultdict(list)
    for pk, row in new:
        added[str(row["metadata"]["replaces"])].append((pk, row["task_id"]))
    flags = draft.filter(kind=Change.Kind.SET_FLAG, task__task_id__in=added)
    for flag in flags.select_related("task") if added else ():
        for pk, task_id in added[str(flag.task)]:
            if flag.value["reason"].startswith(f"{REPLACED_BY}{task_id}"):
                yield {pk: None, flag.pk: flag.task_id}
