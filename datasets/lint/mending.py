"""Putting the mechanical mends of findings into the draft."""

from django.db.models import QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.bulk import pages_of, short_write
from capbench_site.core.errors import UserError
from datasets.lint.models import StoredFinding
from datasets.tasks.models import Dataset
from datasets.versions.drafts import Edit, draft_changes, drafted_states
from datasets.versions.edits import apply

ORIGIN = "lint:{}"


def draft_mends(*, dataset: Dataset, findings: QuerySet[StoredFinding], by: User | None) -> int:
    """A mend that the draft has already made, or has made impossible, is passed over."""
    count = 0
    for some in pages_of(findings.exclude(kind="").select_related("task")):
        with short_write():
            count += len(draft_changes(dataset=dataset, edits=_edits(dataset, some), by=by))
    return count


def _edits(dataset: Dataset, findings: list[StoredFinding]) -> list[Edit]:
    states = drafted_states(dataset, [finding.task for finding in findings])
    edits = []
    for found in findings:
        before = states[found.task_id]
        try:
            states[found.task_id] = apply(before, found.kind, found.value)
        except UserError:
            continue
        if states[found.task_id] != before:
            origin = ORIGIN.format(found.check_name)
            edits.append(Edit(found.task, found.kind, found.value, found.message, origin))
    return edits
