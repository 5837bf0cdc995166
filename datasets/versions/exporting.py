"""A version as rows that import again with the same fingerprint."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.trail import chain
from datasets.reading.rows import OPEN_MARK
from datasets.tasks.models import Version
from datasets.tasks.selectors import each_task
from datasets.tasks.state import TaskState


def task_rows(version: Version) -> Iterator[dict[str, Any]]:
    return (exact_row(state) for _, state in each_task(version.dataset, version.number))


def exact_row(state: TaskState) -> dict[str, Any]:
    """With the key among the references, the reader has nothing left to infer."""
    row = state.as_row()
    if state.is_open:
        row["metadata"][OPEN_MARK] = True
    elif state.expected_output not in state.references:
        row["references"] = list(state.accepted)
    return row


@transaction.atomic
def record_export(*, version: Version, format: str, by: User | None) -> None:
    chain.record(by, "version.exported", version.dataset, version=version.number, format=format)
