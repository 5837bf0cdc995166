"""What a row of an exact export changes, once someone has edited it."""

from dataclasses import replace
from typing import Any

from datasets.tasks.models import Task
from datasets.tasks.state import TaskState
from datasets.versions.exporting import exact_row
from datasets.versions.merging import merge

_COMPARED = (
    *("accepted", "incorrect_references", "facts", "quality_flags"),
    *("category", "subcategory", "capability"),
)


def edits_in_export(task: Task, current: TaskState, row: TaskState) -> dict[str, Any]:
    """Such a file does not name its version, so the row is compared with its likeliest origin.

    A row that equals any past state changes nothing. An emptied cell empties its field.
    """
    if row.digest == current.digest:
        return {}
    revisions = task.revisions.filter(since__lte=task.dataset.version).order_by("-since")
    past = [*(task.source.edited(revision.fields) for revision in revisions), task.source]
    base = min(past, key=lambda state: _distance(state, row))
    wanted = _without_the_old_key(base, row)
    metadata = {**base.metadata, **{n: row.metadata[n] for n in _changed_metadata(base, row)}}
    wanted = replace(wanted, metadata=metadata)
    return merge(base=base, wanted=wanted, present=current, overrule=True).fields


def _distance(state: TaskState, row: TaskState) -> int:
    names = ("expected_output", "references", *_COMPARED)
    return sum(getattr(state, name) != getattr(row, name) for name in names)


def _changed_metadata(base: TaskState, row: TaskState) -> list[str]:
    """Only what the fingerprint covers: a spreadsheet respells the rest."""
    names = ("source_dataset", "scoring_profile")
    return [n for n in names if n in row.metadata and row.metadata[n] != base.metadata.get(n)]


def _without_the_old_key(base: TaskState, row: TaskState) -> TaskState:
    """The key stands in two cells. Whoever corrects one of them means both."""
    old, new = base.expected_output, row.expected_output
    if new != old and list(row.references) == exact_row(base)["references"]:
        if new not in row.references:
            return replace(row, references=tuple(new if t == old else t for t in row.references))
    elif new == old and row.references and old not in row.references:
        return replace(row, expected_output=row.references[0]) if old in base.references else row
    return row
