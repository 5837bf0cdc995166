"""Making or extending a dataset from files: all of them, or nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from capbench_site.core.progress import SILENT, Progress
from datasets.reading import InputError, InputRow, Problem, Reading
from datasets.reading.spools import Register, Spool
from datasets.tasks.conversations import conversation_key
from datasets.tasks.matching import difference
from datasets.tasks.models import Dataset, Task, Version
from datasets.tasks.rows import check_flags, state_from
from datasets.tasks.selectors import states_of, tasks_in, version_of
from datasets.tasks.state import TaskState
from datasets.versions.drafts import Edit, draft_changes, draft_of, outcome_of
from datasets.versions.editing import BLANK
from datasets.versions.models import Change
from datasets.versions.publishing import sole_writer, write_version
from datasets.versions.reimporting import edits_in_export

SLICE = ("category", "subcategory", "context")
ROWS_A_FILE = 2**32


@dataclass(frozen=True)
class TaskImport:
    dataset: Dataset
    version: Version
    added: int
    drafted: int  # known tasks whose rows differ: a curator must publish those
    skipped: tuple[Problem, ...]

    def as_json(self) -> dict[str, Any]:
        return {**self.version.as_json(), "added": self.added}


def import_tasks(
    *,
    readings: Sequence[Reading[InputRow]],
    name: str,
    skip_bad_rows: bool = False,
    from_run: bool = False,
    origin: Mapping[str, Any] | None = None,
    by: User | None,
    progress: Progress = SILENT,
) -> TaskImport:
    dataset, _ = Dataset.objects.get_or_create(name=clean_name(name, "dataset"))
    with sole_writer(dataset):
        sorter = _Sorter(dataset, readings, keep_extra=not from_run)
        progress.stage("Checking tasks", sum(len(reading) for reading in readings))
        sorter.check(progress)
        if sorter.problems and not (skip_bad_rows and (sorter.new or dataset.version)):
            raise InputError(sorter.problems)
        if not (sorter.new or dataset.version):
            raise UserError("There are no tasks to import.")
        edits = _not_yet_drafted(dataset, sorter.edits)
        if sorter.new:
            progress.stage("Importing tasks", len(sorter.new))
            files = [{"name": reading.name, "sha256": reading.digest} for reading in readings]
            write_version(
                dataset=dataset,
                added=sorter.new_states(),
                note=f"Imported {_names(readings)}",
                origin={"files": files, **(origin or {})},
                by=by,
                progress=progress,
            )
        draft_changes(dataset=dataset, edits=edits, by=by)
    skipped = (*(problem for reading in readings for problem in reading.skipped), *sorter.problems)
    return TaskImport(dataset, version_of(dataset), len(sorter.new), len(sorter.edits), skipped)


def _names(readings: Sequence[Reading[InputRow]]) -> str:
    return ", ".join(r.name for r in readings) if len(readings) <= 3 else f"{len(readings)} files"


def _not_yet_drafted(dataset: Dataset, edits: list[Edit]) -> list[Edit]:
    if not edits:
        return []
    drafted = outcome_of(dataset, list(draft_of(dataset))).after
    return [
        edit
        for edit in edits
        if not edit.task or (state := drafted.get(edit.task.pk)) is None
        or state.edited(edit.value) != state
    ]  # fmt: skip


@dataclass
class _Sorter:
    """Sorts rows into new tasks, edits of known ones, and problems, before anything is written."""

    dataset: Dataset
    readings: Sequence[Reading[InputRow]]
    keep_extra: bool
    new: Spool = field(default_factory=Spool)  # in order: (file, nth row), task_id
    edits: list[Edit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    _places: Register = field(default_factory=Register)  # id -> its file and row, as one number
    _contents: Register = field(default_factory=Register)

    @cached_property
    def _exports(self) -> list[bool]:
        """Which files spell out every field, so that an empty cell says something."""
        return [BLANK.as_row().keys() <= set(reading.columns) for reading in self.readings]

    def check(self, progress: Progress) -> None:
        for file, reading in enumerate(self.readings):
            for batch in batches(enumerate(reading)):
                known = self._known([row.task_id for _, row in batch])
                for nth, row in batch:
                    try:
                        self._sort(file, nth, row, known)
                    except UserError as error:
                        self.problems.append(Problem(reading.name, row.row, str(error)))
                progress.advance(len(batch))

    def new_states(self) -> Iterator[TaskState]:
        rows = (
            ((file, nth), row)
            for file, reading in enumerate(self.readings)
            for nth, row in enumerate(reading)
        )
        for wanted, task_id in self.new:
            row = next(row for place, row in rows if place == wanted)
            state = state_from(row, keep_extra=self.keep_extra)
            yield state if task_id == state.task_id else replace(state, task_id=task_id)

    def _known(self, ids: list[str]) -> dict[str, tuple[Task, TaskState]]:
        if not self.dataset.version:
            return {}
        tasks = list(tasks_in(self.dataset).filter(task_id__in=ids))
        states = states_of(tasks, self.dataset.version)
        return {task.task_id: (task, states[task.pk]) for task in tasks}

    def _sort(
        self, file: int, nth: int, row: InputRow, known: dict[str, tuple[Task, TaskState]]
    ) -> None:
        check_flags(row, keep_extra=self.keep_extra)
        if self._is_repeat(file, row):
            return
        task_id = row.task_id if row.id_given else self._free_id(row, known)
        self._places.set(task_id, file * ROWS_A_FILE + row.row)
        if len(self.readings) > 1:
            self._contents.set(task_id, _content(row))
        if task_id not in known:
            self.new.append(((file, nth), task_id))
            return
        task, current = known[task_id]
        if other := difference(current, row):
            raise UserError(
                f"{self.dataset.name} has {other} under the id "
                f"{task_id!r}. A question is never rewritten: give this one a new id"
            )
        state = replace(state_from(row, keep_extra=self.keep_extra), task_id=task_id)
        if self._exports[file]:
            differences = edits_in_export(task, current, state)
        else:
            differences = _differences(task.source, current, state)
        if differences:
            reason = f"Differs in {self.readings[file].name}, row {row.row}"
            self.edits.append(Edit(task, Change.Kind.EDIT, differences, reason))

    def _is_repeat(self, file: int, row: InputRow) -> bool:
        """Whether an earlier row of this import already gave this very task."""
        if (first := self._places.get(row.task_id)) is None:
            return False
        first_file, first_row = divmod(first, ROWS_A_FILE)
        if first_file == file:  # a file of several runs gives each task once for each
            return len(self.readings[file].runs) > 1
        if self.readings[first_file].digest == self.readings[file].digest:
            return True
        if row.id_given and self._contents.get(row.task_id) != _content(row):
            place = f"{self.readings[first_file].name}, row {first_row}"
            raise UserError(f"the id {row.task_id!r} belongs to another task in {place}")
        return row.id_given

    def _free_id(self, row: InputRow, known: dict[str, tuple[Task, TaskState]]) -> str:
        """No row is dropped: a question that another file or subject also asks gets a number."""
        task_id, repeat = row.task_id, 1
        while self._places.get(task_id) is not None or (
            task_id in known and not any(_same_slice(row, s) for s in _states(known[task_id]))
        ):
            repeat += 1
            task_id = f"{row.task_id}~{repeat}"
            known.update(self._known([task_id]))
        return task_id


def _content(row: InputRow) -> int:
    return hash(
        (
            row.input_text,
            row.choices,
            row.expected_output,
            row.references,
            conversation_key(row.messages),
        )
    )


def _states(known: tuple[Task, TaskState]) -> tuple[TaskState, TaskState]:
    return known[0].source, known[1]


def _same_slice(one: InputRow, other: TaskState) -> bool:
    pairs = ((getattr(one, name), getattr(other, name)) for name in SLICE)
    return all(mine == theirs or not (mine and theirs) for mine, theirs in pairs)


def _differences(source: TaskState, current: TaskState, row: TaskState) -> dict[str, Any]:
    """What a row changes. The source file again changes nothing, however far curators moved on."""
    if row.digest in (source.digest, current.digest):
        return {}
    given = {name: value for name, value in row.editable().items() if value}
    given["metadata"] = {**current.metadata, **row.metadata}
    edited = current.edited(given)
    if edited.digest == current.digest:
        return {}
    return {name: given[name] for name in given if getattr(edited, name) != getattr(current, name)}
