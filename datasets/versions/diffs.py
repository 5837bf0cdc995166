"""What differs between two states of a task, and between two versions of a dataset."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from capbench_site.core.bulk import batches
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import revised_between, states_of, tasks_after, version_of
from datasets.tasks.state import TaskState

LABELS = {
    "expected_output": "Reference",
    "references": "Accepted answers",
    "incorrect_references": "Known wrong answers",
    "facts": "Facts",
    "category": "Category",
    "subcategory": "Subcategory",
    "capability": "Capability",
    "quality_flags": "Task notes",
    "metadata": "Metadata",
}


@dataclass(frozen=True)
class FieldDiff:
    label: str
    removed: list[str]
    added: list[str]


@dataclass(frozen=True)
class TaskDiff:
    task_pk: int | None  # None for a task that is not published yet
    before: TaskState | None
    after: TaskState | None

    @property
    def task(self) -> TaskState:
        state = self.after or self.before
        assert state
        return state

    @property
    def status(self) -> str:
        return "added" if not self.before else "changed" if self.after else "absent"

    @property
    def fields(self) -> list[FieldDiff]:
        found = []
        for name, label in LABELS.items():
            old, new = _lines(self.before, name), _lines(self.after, name)
            if old != new and (self.status == "changed" or name != "metadata"):
                removed, added = [t for t in old if t not in new], [t for t in new if t not in old]
                label = "Key" if name == "expected_output" and self.task.choices else label
                found.append(
                    FieldDiff(label, *((removed, added) if removed or added else (old, new)))
                )
        return found

    def as_json(self) -> dict[str, Any]:
        described: dict[str, Any] = {"task_id": self.task.task_id, "status": self.status}
        if not (self.before and self.after):
            return {**described, "task": self.task.as_row()}
        old, new = self.before.editable(), self.after.editable()
        changed = {n: {"from": old[n], "to": new[n]} for n in old if old[n] != new[n]}
        return {**described, "fields": changed}


def _lines(task: TaskState | None, name: str) -> list[str]:
    if task is None:
        return []
    value: Any = task.accepted[1:] if name == "references" else getattr(task, name)
    if name == "quality_flags":
        return sorted(_flag_line(flag, mark) for flag, mark in value.items())
    if name == "metadata":
        return sorted(f"{key}: {json.dumps(v, ensure_ascii=False)}" for key, v in value.items())
    texts = [text for text in ([value] if isinstance(value, str) else value) if text]
    is_answer = name in ("expected_output", "references", "incorrect_references")
    return [task.spelled(text) for text in texts] if is_answer else texts


def _flag_line(flag: str, mark: Mapping[str, Any]) -> str:
    name = flag.replace("_", " ") + ("" if mark["value"] is True else f" {mark['value']}")
    return f"{name}: {mark['reason']}" if mark["reason"] else name


class VersionDiff:
    """Changed tasks, then those that only one version has. Slices load only their own tasks."""

    def __init__(self, dataset: Dataset, one: int, other: int) -> None:
        self.dataset = dataset
        self.one, self.other = version_of(dataset, one), version_of(dataset, other)
        low, high = sorted((one, other))
        unshared = tasks_after(dataset, low, high).order_by("position")
        self._unshared = list(unshared.values_list("position", flat=True))
        self._changed = sorted(
            task.position
            for keys in batches(revised_between(dataset, one, other))
            for task, diff in self._diffs(Task.objects.filter(pk__in=keys, since__lte=low))
            if diff.before != diff.after
        )

    @property
    def counts(self) -> dict[str, int]:
        grown = self.other.task_count - self.one.task_count
        return {"changed": len(self._changed), "added": max(grown, 0), "absent": max(-grown, 0)}

    def __len__(self) -> int:
        return len(self._changed) + len(self._unshared)

    def __getitem__(self, part: slice) -> list[TaskDiff]:
        first = len(self._changed)
        positions = [
            self._changed[at] if at < first else self._unshared[at - first]
            for at in range(len(self))[part]
        ]
        tasks = self.dataset.tasks.filter(position__in=positions).order_by("position")
        return [diff for _, diff in self._diffs(tasks)]

    def __iter__(self) -> Iterator[TaskDiff]:
        for start in range(0, len(self), 2000):
            yield from self[start : start + 2000]

    def _diffs(self, tasks: Any) -> Iterator[tuple[Task, TaskDiff]]:
        tasks = list(tasks)
        old, new = (
            states_of((task for task in tasks if task.since <= version.number), version.number)
            for version in (self.one, self.other)
        )
        return ((task, TaskDiff(task.pk, old.get(task.pk), new.get(task.pk))) for task in tasks)
