"""Taking an edited sheet in: into a dataset's draft, or as a dataset of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches, short_write
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.wording import counted
from datasets.reading import (
    InputError,
    Problem,
    Purpose,
    ReadOptions,
    rows_from_records,
    told_apart,
)
from datasets.sheets.cells import EXCLUDE
from datasets.sheets.damage import ADVICE
from datasets.sheets.mending import Difference, difference, origin_of, task_id_of
from datasets.sheets.reading import Sheet, read_sheet
from datasets.sheets.revising import SheetChanges, changes_of, looks_whole, new_state
from datasets.tasks.files import read_files
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import version_of
from datasets.versions.drafts import discard_changes, draft_changes, draft_of
from datasets.versions.exporting import exact_row
from datasets.versions.importing import TaskImport, import_tasks
from datasets.versions.merging import some_of
from datasets.versions.publishing import sole_writer


@dataclass(frozen=True)
class NewTasks:
    rows: list[dict[str, object]]
    problems: list[Problem]


def import_paths(
    *, paths: Sequence[Path], name: str, options: ReadOptions, by: User | None, progress: Progress
) -> TaskImport:
    """Files of tasks, or one edited sheet."""
    skip = options.skip_bad_rows
    if len(paths) == 1 and (sheet := read_sheet(paths[0], options)):
        return import_sheet(sheet=sheet, name=name, skip_bad_rows=skip, by=by, progress=progress)
    readings = told_apart(read_files(paths, Purpose.TASKS, options, progress))
    return import_tasks(readings=readings, name=name, skip_bad_rows=skip, by=by, progress=progress)


def import_sheet(
    *,
    sheet: Sheet,
    name: str,
    exclude_missing: bool | None = None,
    skip_bad_rows: bool = False,
    by: User | None,
    progress: Progress = SILENT,
) -> TaskImport:
    """With `exclude_missing` left open, `looks_whole` decides."""
    dataset = Dataset.published.filter(name=name.strip()).first()
    if dataset is None:
        return _as_a_dataset(sheet, name, skip_bad_rows, by, progress)
    progress.stage("Comparing")
    with sole_writer(dataset):
        changes = changes_of(sheet, dataset)
        if changes.problems and not skip_bad_rows:
            raise InputError(changes.problems)
        exclude = looks_whole(sheet, changes) if exclude_missing is None else exclude_missing
        notes = notes_on(sheet, changes, dataset, exclude)
        drafted = _draft(dataset, origin_of(sheet), changes, exclude, by)
    for note in notes:
        progress.warn(note)
    if changes.deletions and not exclude:
        progress.warn(
            f"Tasks with no row in the sheet stay as they are: {len(changes.deletions):,}."
        )
    return TaskImport(dataset, version_of(dataset), 0, drafted, tuple(changes.problems))


def _wanted(changes: SheetChanges, exclude: bool) -> Difference:
    return difference(changes.earlier, [*changes.edits, *(changes.deletions if exclude else ())])


def _draft(
    dataset: Dataset, origin: str, changes: SheetChanges, exclude: bool, by: User | None
) -> int:
    """Every row has been checked. After a crash, the same sheet drafts only what is missing."""
    wanted, count = _wanted(changes, exclude), 0
    for keys in batches(change.pk for change in wanted.kept):
        draft_of(dataset).filter(pk__in=keys).update(origin=origin)
    for keys in batches([*changes.superseded, *(change.pk for change in wanted.withdrawn)]):
        going = draft_of(dataset).filter(pk__in=keys)
        discard_changes(dataset=dataset, changes=going, halves=True, by=by)
    for some in batches(replace(edit, origin=origin) for edit in wanted.new):
        with short_write():
            count += len(draft_changes(dataset=dataset, edits=some, by=by))
    return count


def notes_on(
    sheet: Sheet, changes: SheetChanges, dataset: Dataset, exclude: bool = True
) -> list[str]:
    notes = []
    if changes.base is None:
        notes.append(
            f"The sheet names no version of {dataset.name}, so it was compared with the last one. "
            "Check that the draft undoes nobody’s work."
        )
    if changes.conflicts:
        named = some_of(changes.conflicts)
        notes.append(f"The sheet overrules changes that were made since its export, in: {named}.")
    if withdrawn := _wanted(changes, exclude).withdrawn:
        notes.append(
            f"The sheet takes the place of its earlier upload, and withdraws "
            f"{counted(len(withdrawn), 'change')}: {some_of(map(task_id_of, withdrawn))}. "
            "If that was someone else’s copy, publish it before you import this one."
        )
    if changes.others:
        notes.append(f"Unpublished changes from other sheets stay: {changes.others:,}.")
    if excluded := [
        f"{edit.task} (“{mark['reason'][:40]}”)"
        for edit in changes.edits
        if (mark := edit.value.get("quality_flags", {}).get(EXCLUDE))
    ]:
        notes.append(f"Edited tasks that are excluded, with their reasons: {some_of(excluded)}.")
    if changes.damaged:
        notes.append(
            f"Characters were lost in {counted(changes.damaged, 'row')} when the sheet was saved. "
            f"They were taken from the tasks. {ADVICE}"
        )
    if sheet.other_columns:
        notes.append(f"These columns were not read: {some_of(sheet.other_columns)}.")
    return notes


def new_tasks(sheet: Sheet) -> NewTasks:
    found = NewTasks([], list(sheet.problems))
    rows: dict[str, int] = {}
    for number, cells in sheet.rows:
        try:
            state = new_state(cells)
            if (first := rows.setdefault(state.task_id, number)) != number:
                raise UserError(f"the id {state.task_id!r} is already used by row {first}.")
            found.rows.append(exact_row(state))
        except UserError as error:
            found.problems.append(Problem(sheet.name, number, str(error)))
    return found


def _as_a_dataset(
    sheet: Sheet, name: str, skip_bad_rows: bool, by: User | None, progress: Progress
) -> TaskImport:
    found = new_tasks(sheet)
    if found.problems and not (skip_bad_rows and found.rows):
        raise InputError(found.problems)
    reading = rows_from_records(found.rows, purpose=Purpose.TASKS, name=sheet.name)
    reading = replace(reading, digest=sheet.digest, skipped=tuple(found.problems))
    return import_tasks(readings=[reading], name=name, by=by, progress=progress)
