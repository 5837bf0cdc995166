"""What an edited sheet asks of a dataset.

Each row is compared with the version that it was exported from, and only that difference is laid
over the task as it now stands. So an untouched sheet changes nothing, however old it is.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache

from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from datasets.reading import InputError, Problem
from datasets.sheets.cells import Cells, changed_cells, edited, is_reworded
from datasets.sheets.columns import CUT, REASON, STAMP, sheet_cells, versions_stamped
from datasets.sheets.damage import ADVICE, restored
from datasets.sheets.mending import mended_by
from datasets.sheets.reading import Sheet
from datasets.tasks.models import Dataset, Task
from datasets.tasks.rows import read_task
from datasets.tasks.selectors import Histories, tasks_in
from datasets.tasks.state import QualityFlag, TaskState, question_key
from datasets.versions import editing
from datasets.versions.drafts import Edit, draft_of, drafted_states, stored_task
from datasets.versions.edits import apply
from datasets.versions.exporting import exact_row
from datasets.versions.flagging import Mark
from datasets.versions.merging import merge
from datasets.versions.models import Change

_NO_CELLS = sheet_cells(editing.BLANK)


@dataclass
class SheetChanges:
    base: int | None  # the version that it was exported from, if of this dataset
    edits: list[Edit] = field(default_factory=list)
    deletions: list[Edit] = field(default_factory=list)  # exclusions of tasks whose rows are gone
    superseded: list[int] = field(default_factory=list)  # new tasks in the draft that it rewrites
    touched: set[str] = field(default_factory=set)  # the ids of rows that differ from the export
    seen: set[str] = field(default_factory=set)
    earlier: list[Change] = field(default_factory=list)  # of the upload that it mends
    others: int = 0  # changes from other sheets, which stay
    damaged: int = 0  # rows in which lost characters were taken from the task
    counts: Counter[str] = field(default_factory=Counter)  # edited, added, replaced, unchanged
    conflicts: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True)
class _Row:
    number: int
    cells: Cells
    base: TaskState
    changed: Cells


def new_state(cells: Cells) -> TaskState:
    """The task of a row that no export had."""
    given = _whole(changed_cells(_NO_CELLS, cells))
    state = edited(editing.BLANK, {"question": "", **given}, cells.get(REASON, "").strip())
    return replace(state, task_id=given.get("task_id") or state.task_id)


def _whole(changed: Cells) -> Cells:
    if cut := [name for name, text in changed.items() if CUT.strip() in text]:
        raise UserError(f"{cut[0]} is too long for a cell. Edit it on the task’s page.")
    return changed


def changes_of(sheet: Sheet, dataset: Dataset) -> SheetChanges:
    """Where the sheet mends an earlier upload, that one's changes are left out of account."""
    changes = _Comparison(sheet, dataset, ()).changes
    whole = looks_whole(sheet, changes)
    earlier, others = mended_by(sheet, dataset, changes.touched, None if whole else changes.seen)
    if earlier:
        changes = _Comparison(sheet, dataset, {change.pk for change in earlier}).changes
    return replace(changes, earlier=earlier, others=others)


def looks_whole(sheet: Sheet, changes: SheetChanges) -> bool:
    """A sheet that lacks most rows is someone's share of the work, not a wish to drop the rest."""
    return len(changes.deletions) < len(sheet.rows)


class _Comparison:
    def __init__(self, sheet: Sheet, dataset: Dataset, without: Collection[int]) -> None:
        self.sheet, self.dataset, self.without = sheet, dataset, without
        self.version_of = cache(self._version_of)
        self.changes = SheetChanges(self.version_of(sheet.stamp), problems=list(sheet.problems))
        added = draft_of(dataset).filter(task=None)
        self.drafted = {c.value["task_id"]: c for c in added if c.pk not in without}
        self.seen = self.changes.seen
        self.new_rows: dict[str, int] = {}
        by_id: dict[str, list[tuple[int, Cells]]] = defaultdict(list)
        for number, cells in sheet.rows:
            by_id[cells["task_id"].strip()].append((number, cells))
        self.seen.update(by_id)
        nameless = by_id.pop("", [])
        for ids in batches(by_id):
            self._compare({task_id: by_id[task_id] for task_id in ids})
        for row in nameless:
            self._new_row(*row)
        self._find_deletions()
        self.changes.problems.sort(key=lambda problem: problem.row or 0)

    def _version_of(self, stamp: str) -> int | None:
        ours = (v.number for v in versions_stamped(stamp) if v.dataset_id == self.dataset.pk)
        return next(ours, None)

    def _compare(self, rows: dict[str, list[tuple[int, Cells]]]) -> None:
        tasks = list(tasks_in(self.dataset).filter(task_id__in=rows).order_by("position"))
        histories = Histories([task.pk for task in tasks])
        present = drafted_states(self.dataset, tasks, self.without)
        for task in tasks:
            found = []
            for number, cells in rows.pop(task.task_id):
                version = self.version_of(cells.get(STAMP, "")) or self.changes.base
                base = histories.at(task.pk, version or self.dataset.version) or task.source
                try:
                    found.append(self._row(number, cells, base))
                except UserError as error:
                    self._problem(number, error)
            if found:
                self._rows_of_a_task(task, present[task.pk], found)
        for number, cells in (row for left in rows.values() for row in left):
            self._new_row(number, cells)

    def _row(self, number: int, cells: Cells, base: TaskState) -> _Row:
        shown = sheet_cells(base)
        changed = changed_cells(shown, cells)
        mended = changed_cells(shown, restored(shown, changed, western=self.sheet.western))
        self.changes.damaged += mended != changed
        if mended:
            self.changes.touched.add(base.task_id)
        return _Row(number, cells, base, mended)

    def _rows_of_a_task(self, task: Task, present: TaskState, rows: list[_Row]) -> None:
        """A row that was copied to start a new task still has the old one's id."""
        own = next((row for row in rows if not is_reworded(row.changed)), rows[0])
        for row in rows:
            try:
                if is_reworded(row.changed):
                    self._reworded(task, present, row, replaces=row is own)
                elif row is own:
                    wanted = edited(row.base, _whole(row.changed), self._said(row.cells))
                    self._edit(task, row.base, wanted, present, row.number, row.cells)
                elif row.changed != own.changed:
                    raise UserError(
                        f"{task.task_id!r} is also in row {own.number}, with other cells."
                    )
            except UserError as error:
                self._problem(row.number, error)

    def _edit(
        self, task: Task, base: TaskState, wanted: TaskState, now: TaskState, at: int, cells: Cells
    ) -> None:
        merged = merge(base=base, wanted=wanted, present=now, overrule=True)
        self.changes.counts["edited" if merged.fields else "unchanged"] += 1
        if merged.fields:
            apply(now, Change.Kind.EDIT, merged.fields)
            reason = self._reason(at, cells)
            if merged.conflicts:
                self.changes.conflicts.append(task.task_id)
                reason += f". It overrules a change since the export: {', '.join(merged.conflicts)}"
            self.changes.edits.append(Edit(task, Change.Kind.EDIT, merged.fields, reason))

    def _reworded(self, task: Task, present: TaskState, row: _Row, *, replaces: bool) -> None:
        new = edited(row.base, _whole(row.changed), self._said(row.cells))
        if replaces:
            new, conflicts = editing.caught_up(base=row.base, new=new, present=present)
            self.changes.conflicts += [task.task_id] if conflicts else []
            new = editing.successor(row.base, new)
            new = replace(new, task_id=editing.successor_id(row.base, new))
        self._add(new, row.number, row.cells, "replaced" if replaces else "added")
        if replaces and not present.excluded:
            self.changes.edits.append(editing.retirement(task, new, self._said(row.cells)))

    def _new_row(self, number: int, cells: Cells) -> None:
        try:
            stamped = cells.get(STAMP, "").strip()
            if stamped and self.sheet.western and "?" in cells["task_id"]:
                raise UserError(f"task_id has question marks where characters were lost. {ADVICE}")
            new = new_state(restored(_NO_CELLS, cells, western=self.sheet.western))
            # Its id may be emptied or respelled (007 as 7), or an earlier upload added the row.
            may_be_known = stamped or not cells["task_id"].strip()
            if may_be_known and (task := self._asking(new)):
                self.seen.add(task.task_id)
                self._compare({task.task_id: [(number, {**cells, "task_id": task.task_id})]})
            else:
                self._add(new, number, cells, "added")
        except UserError as error:
            self._problem(number, error)

    def _asking(self, new: TaskState) -> Task | None:
        alike = tasks_in(self.dataset).filter(question_key=question_key(new.input_text))
        cells = {name: sheet_cells(new)[name] for name in ("options", "context")}
        same = [task for task in alike if not changed_cells(sheet_cells(task.source), cells)]
        free = [task for task in same if task.task_id not in self.seen]
        if same and not free:
            raise UserError(f"this question is already in the sheet, as {same[0].task_id!r}.")
        return min(free, key=lambda task: task.position, default=None)

    def _add(self, new: TaskState, number: int, cells: Cells, count_as: str) -> None:
        new = read_task(exact_row(new))
        self.changes.touched.add(new.task_id)
        if (first := self.new_rows.setdefault(new.task_id, number)) != number:
            raise UserError(f"row {first} already adds this task, or another with its id.")
        if task := tasks_in(self.dataset).filter(task_id=new.task_id).first():
            self.seen.add(task.task_id)  # an earlier upload of this sheet added it
            now = drafted_states(self.dataset, [task], self.without)[task.pk]
            self._edit(task, task.source, new, now, number, cells)
        elif (drafted := self.drafted.get(new.task_id)) and stored_task(drafted.value) == new:
            self.changes.counts["unchanged"] += 1
        else:
            self.changes.superseded += [drafted.pk] if drafted else []
            self.changes.counts[count_as] += 1
            self.changes.edits.append(editing.addition(new, self._reason(number, cells)))

    def _find_deletions(self) -> None:
        if not self.changes.base or self.sheet.problems:  # an unreadable row is not a deleted one
            return
        exported = tasks_in(self.dataset, self.changes.base).order_by("position")
        gone = [pk for pk, name in exported.values_list("pk", "task_id") if name not in self.seen]
        mark = Mark(
            QualityFlag.EXCLUDE_FROM_SCORE.value, f"Its row was deleted in {self.sheet.name}"
        )
        for keys in batches(gone):
            tasks = list(Task.objects.filter(pk__in=keys).order_by("position"))
            present = drafted_states(self.dataset, tasks, self.without)
            self.changes.deletions += [mark.edit(t) for t in tasks if not present[t.pk].excluded]

    def _said(self, cells: Cells) -> str:
        return cells.get(REASON, "").strip()

    def _reason(self, number: int, cells: Cells) -> str:
        place = f"{self.sheet.name}, row {number}"
        return f"{said} ({place})" if (said := self._said(cells)) else f"Edited in {place}"

    def _problem(self, number: int, error: UserError) -> None:
        cause = error.problems[0].cause if isinstance(error, InputError) else str(error)
        self.changes.problems.append(Problem(self.sheet.name, number, cause))
