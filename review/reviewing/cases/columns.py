"""The columns that a curator has picked to show beside a dataset's cases."""

import json
import re
from dataclasses import dataclass
from typing import Any

from datasets.tasks.models import Dataset
from datasets.tasks.state import TaskState
from evaluation.runs.models import Result

_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    value: str

    @property
    def is_link(self) -> bool:
        return bool(_ADDRESS.fullmatch(self.value))


def columns_of(dataset: Dataset, task: TaskState, result: Result, *, blind: bool) -> list[Column]:
    if not dataset.shown_columns:
        return []
    labels = {name: getattr(task, name) for name in ("category", "subcategory", "capability")}
    values = {**labels, **task.metadata, **result.metadata}
    if blind:  # Left out for every run alike, since even a gap would tell whose answer it is.
        owns = Result.objects.filter(task=result.task_id).values_list("metadata", flat=True)
        values |= {name: None for own in owns for name in own}
    given = (name for name in dataset.shown_columns if values.get(name) not in (None, ""))
    return [Column(name, _as_text(values[name])) for name in given]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
