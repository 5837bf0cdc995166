"""Putting the mechanical mends of findings into the draft."""

import re

from django.db.models import QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.bulk import pages_of, short_write
from capbench_site.core.errors import UserError
from datasets.lint.models import StoredFinding
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import tasks_in
from datasets.tasks.state import QualityFlag
from datasets.versions.drafts import Edit, draft_changes, drafted_states
from datasets.versions.edits import apply

ORIGIN = "lint:{}"
EXCLUDE = QualityFlag.EXCLUDE_FROM_SCORE
_REPEATS = re.compile(r"It (?:nearly )?repeats task (.+)\.", re.DOTALL)


def draft_mends(*, dataset: Dataset, findings: QuerySet[StoredFinding], by: User | None) -> int:
    """A mend that the draft has already made, or has made impossible, is passed over.

    So is one that would exclude a question's last copy.
    """
    count = 0
    for some in pages_of(findings.exclude(kind="").select_related("task")):
        with short_write():
            count += len(draft_changes(dataset=dataset, edits=_edits(dataset, some), by=by))
    return count


def is_last_copy(dataset: Dataset, reason: str) -> bool:
    """Whether the task that a duplicate is said to repeat is out too, with no copy in its place."""
    seen = set()
    while (repeated := _REPEATS.fullmatch(reason)) and repeated[1] not in seen:
        seen.add(task_id := repeated[1])
        tasks = list(tasks_in(dataset).filter(task_id=task_id))
        states = drafted_states(dataset, tasks).values()
        if any(not state.excluded for state in states):
            return False
        reason = "".join(state.quality_flags[EXCLUDE]["reason"] for state in states)
    return bool(seen)


def _edits(dataset: Dataset, findings: list[StoredFinding]) -> list[Edit]:
    states = drafted_states(dataset, [finding.task for finding in findings])
    edits = []
    for found in findings:
        before = states[found.task_id]
        if found.other and (before.excluded or is_last_copy(dataset, found.message)):
            continue
        try:
            states[found.task_id] = apply(before, found.kind, found.value)
        except UserError:
            continue
        if states[found.task_id] != before:
            origin = ORIGIN.format(found.check_name)
            edits.append(Edit(found.task, found.kind, found.value, found.message, origin))
    return edits
