"""From a row of a file to a task's state."""

from collections.abc import Mapping
from typing import Any

from capbench_site.core.errors import UserError
from datasets.reading import InputRow, Purpose, rows_from_records
from datasets.reading.rows import OPEN_MARK
from datasets.tasks.state import CONFIDENCES, QualityFlag, TaskState


def state_from(row: InputRow, *, keep_extra: bool) -> TaskState:
    """A run's unknown columns describe the answer, so only a file of tasks keeps them here."""
    metadata = {**row.extra, **row.metadata} if keep_extra else dict(row.metadata)
    flags = metadata.pop("quality_flags", None)
    metadata.pop(OPEN_MARK, None)
    return TaskState(
        row.task_id,
        row.input_text,
        row.expected_output,
        row.references,
        row.incorrect_references,
        row.choices,
        row.facts,
        row.context,
        row.category,
        row.subcategory,
        row.capability,
        metadata,
        quality_flags_from(flags) if flags else {},
        row.messages,
    )


def check_flags(row: InputRow, *, keep_extra: bool) -> None:
    """They are all that `state_from` can refuse."""
    if "quality_flags" in row.metadata or "quality_flags" in row.extra:
        state_from(row, keep_extra=keep_extra)


def quality_flags_from(flags: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(flags, Mapping):
        raise UserError('quality_flags must look like {"ambiguous": {"reason": "..."}}')
    marks = {
        name: mark if isinstance(mark, Mapping) else {"value": mark} for name, mark in flags.items()
    }
    return {
        name: quality_mark(name, mark.get("value"), str(mark.get("reason") or ""))
        for name, mark in marks.items()
        if mark.get("value") is not False
    }


def quality_mark(flag: str, value: Any, reason: str) -> dict[str, Any]:
    if flag not in list(QualityFlag):
        raise UserError(f"{flag!r} is no quality flag; use one of {', '.join(QualityFlag)}")
    if flag != QualityFlag.SOURCE_ANSWER_CONFIDENCE:
        return {"value": True, "reason": reason}
    if value not in CONFIDENCES:
        raise UserError(f"{flag} must be one of {', '.join(CONFIDENCES)}")
    return {"value": value, "reason": reason}


def read_task(row: Mapping[str, Any]) -> TaskState:
    """One new task, checked as a file's would be."""
    (read,) = rows_from_records([dict(row)], purpose=Purpose.TASKS, name="the new task")
    return state_from(read, keep_extra=True)
