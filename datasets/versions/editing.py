"""A curator's own edits: of a task, of which tasks there are, and of the dataset's notes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.reading.ids import generated_id
from datasets.reading.limits import MAX_OPTIONS
from datasets.tasks.models import Dataset, Task
from datasets.tasks.state import QualityFlag, TaskState
from datasets.versions.drafts import REPLACED_BY, Edit, draft_changes, drafted_states
from datasets.versions.edits import as_answer
from datasets.versions.exporting import exact_row
from datasets.versions.flagging import Mark
from datasets.versions.merging import merge
from datasets.versions.models import Change
from datasets.versions.signals import tolerance_changed

BLANK = TaskState("", "", "", (), (), (), "", "", "", "", "", {}, {})
EXCLUDE = QualityFlag.EXCLUDE_FROM_SCORE.value
ABOUT = ("description", "guidelines", "shown_columns", "tolerance")
MOST_SHOWN = 12


def with_answers(task: TaskState, accepted: Sequence[str], wrong: Sequence[str]) -> TaskState:
    """The first accepted answer is the reference. Options' texts become their letters."""
    if not (accepted or task.came_open):
        raise UserError("A task needs a reference. To drop the task, exclude it.")
    known = (*task.accepted, *task.incorrect_references)
    right, mistaken = (
        tuple(dict.fromkeys(text if text in known else as_answer(task, text) for text in texts))
        for texts in (accepted, wrong)
    )
    if right != task.accepted:
        task = replace(task, expected_output="".join(right[:1]), references=right)
    return (
        task
        if tuple(wrong) == task.incorrect_references
        else replace(task, incorrect_references=mistaken)
    )


def new_task(question: str, choices: Sequence[str], context: str, task_id: str = "") -> TaskState:
    if not question.strip():
        raise UserError("The question is empty.")
    if len(choices) == 1 or len(choices) > MAX_OPTIONS:
        raise UserError(f"Give from 2 to {MAX_OPTIONS} options, one on each line, or none.")
    task_id = task_id or generated_id(question, tuple(choices))
    return replace(
        BLANK, task_id=task_id, input_text=question, choices=tuple(choices), context=context
    )


def successor_id(old: TaskState, new: TaskState) -> str:
    """The same rewording always gets the same id, so it is never added twice."""
    return f"{old.task_id[:180]}~{digest([new.input_text, new.choices, new.context])[:6]}"


def addition(new: TaskState, reason: str) -> Edit:
    return Edit(None, Change.Kind.ADD_TASK, exact_row(new), reason)


def successor(old: TaskState, new: TaskState) -> TaskState:
    return replace(new, metadata={**old.metadata, **new.metadata, "replaces": old.task_id})


def caught_up(
    *, base: TaskState, new: TaskState, present: TaskState
) -> tuple[TaskState, list[str]]:
    """A rewording of `base`, with what has been done to the task since, and what it overrules."""
    flags = present.quality_flags
    if not base.excluded and flags.get(EXCLUDE, {}).get("reason", "").startswith(REPLACED_BY):
        present = replace(present, quality_flags={k: v for k, v in flags.items() if k != EXCLUDE})
    merged = merge(base=base, wanted=new, present=present, overrule=True)
    state = new.edited(present.edited(merged.fields).editable())
    moved = any(new.options.get(key) != base.options.get(key) for key in state.accepted)
    if moved and state.accepted != new.accepted:
        raise UserError(
            "Its key was changed since the export, so export again to edit its options."
        )
    return state, merged.conflicts


def retirement(task: Task, new: TaskState, reason: str) -> Edit:
    why = f"{REPLACED_BY}{new.task_id}" + (f": {reason}" if reason else "")
    return Mark(EXCLUDE, why).edit(task)


def edit_task(
    *, task: Task, base: TaskState, wanted: TaskState, reason: str, by: User | None
) -> list[Change]:
    """Draft what turned `base`, as the curator saw it, into `wanted`."""
    present = drafted_states(task.dataset, [task])[task.pk]
    fields = merge(base=base, wanted=wanted, present=present, overrule=True).fields
    edits = [Edit(task, Change.Kind.EDIT, fields, reason)] if fields else []
    return draft_changes(dataset=task.dataset, edits=edits, by=by)


def add_task(*, dataset: Dataset, new: TaskState, reason: str, by: User | None) -> list[Change]:
    return draft_changes(dataset=dataset, edits=[addition(new, reason)], by=by)


def replace_task(*, task: Task, new: TaskState, reason: str, by: User | None) -> list[Change]:
    """A question is never rewritten: the old task is excluded, and a new one added."""
    old = drafted_states(task.dataset, [task])[task.pk]
    if (new.input_text, new.choices, new.context) == (old.input_text, old.choices, old.context):
        raise UserError("The question and its options are as they were. Edit the task instead.")
    edits = [retirement(task, new, reason), addition(successor(old, new), reason)]
    return draft_changes(dataset=task.dataset, edits=edits, by=by)


@transaction.atomic
def describe_dataset(*, dataset: Dataset, by: User | None, **given: Any) -> None:
    """Set any of `ABOUT`. None waits for a version; a new tolerance scores the runs again."""
    if len(given.get("shown_columns", ())) > MOST_SHOWN:
        raise UserError(f"Choose at most {MOST_SHOWN} columns to show.")
    if not 0 <= (given.get("tolerance") or 0) < 1:
        raise UserError("A tolerance is a share from 0 to below 1: 0.01 allows one percent.")
    tolerance = dataset.tolerance
    for name, value in given.items():
        setattr(dataset, name, value)
    dataset.tolerance = dataset.tolerance or None
    dataset.save(update_fields=list(given))
    if dataset.tolerance != tolerance:
        tolerance_changed.send(Dataset, dataset=dataset, by=by)
    about = [getattr(dataset, name) for name in ABOUT]
    chain.record(
        by, "dataset.described", dataset, digest=digest(about), tolerance=dataset.tolerance
    )
