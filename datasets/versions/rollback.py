"""Undoing a version: its reverse goes into the draft, and history stays as it is."""

from dataclasses import dataclass, field, replace

from capbench_site.accounts.models import User
from capbench_site.core.bulk import pages_of, short_write
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from datasets.tasks.models import Dataset, Revision, Task
from datasets.tasks.selectors import states_of, tasks_after, version_of
from datasets.tasks.state import QualityFlag
from datasets.versions.drafts import Edit, draft_changes, drafted_states
from datasets.versions.flagging import Mark
from datasets.versions.merging import merge, some_of
from datasets.versions.models import Change

ORIGIN = "rollback:"


@dataclass
class Rollback:
    drafted: int = 0
    kept: list[str] = field(default_factory=list)  # what was changed again since, and stays


def draft_rollback(
    *, dataset: Dataset, number: int, by: User | None, progress: Progress = SILENT
) -> Rollback:
    """What is already undone is passed over, so a second go adds nothing."""
    version = version_of(dataset, number)
    if number == 1:
        raise UserError("Version 1 made the dataset, so there is nothing to roll back to.")
    done = Rollback()
    progress.stage("Reversing", version.added + version.revised)
    revisions = Revision.objects.filter(dataset=dataset, since=number).select_related("task")
    revised = ([revision.task for revision in some] for some in pages_of(revisions))
    added = tasks_after(dataset, number - 1, number)
    for pages, reverse in ((revised, _reversed), (pages_of(added, "position"), _excluded)):
        for tasks in pages:
            edits = reverse(dataset, tasks, number, done)
            with short_write():
                done.drafted += len(draft_changes(dataset=dataset, edits=edits, by=by))
            progress.advance(len(tasks))
    if done.kept:
        named = some_of(done.kept)
        progress.warn(f"Changed again after version {number}, and so left as it is: {named}.")
    return done


def _reversed(dataset: Dataset, tasks: list[Task], number: int, done: Rollback) -> list[Edit]:
    before, after = states_of(tasks, number - 1), states_of(tasks, number)
    present = drafted_states(dataset, tasks)
    edits = []
    for task in tasks:
        pk = task.pk
        merged = merge(base=after[pk], wanted=before[pk], present=present[pk], overrule=False)
        done.kept += [f"{task.task_id} ({name})" for name in merged.conflicts]
        if merged.fields:
            reason = f"Rolls back version {number}"
            edits.append(Edit(task, Change.Kind.EDIT, merged.fields, reason, f"{ORIGIN}{number}"))
    return edits


def _excluded(dataset: Dataset, tasks: list[Task], number: int, done: Rollback) -> list[Edit]:
    """A task is never deleted: results and decisions may point to it."""
    present = drafted_states(dataset, tasks)
    mark = Mark(
        QualityFlag.EXCLUDE_FROM_SCORE.value, f"Rolls back version {number}, which added it"
    )
    edits = (mark.edit(task) for task in tasks if not present[task.pk].excluded)
    return [replace(edit, origin=f"{ORIGIN}{number}") for edit in edits]
