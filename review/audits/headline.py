"""The audited estimate that leads a run's figures. NumPy is loaded only where there is an audit."""

from typing import Any

from evaluation.runs.models import Run
from review.audits.models import AuditedRun


def audited_figures(run: Run) -> dict[str, Any] | None:
    """`estimate`, `low`, `high`, `judged`, `finished` and more, from the run's newest audit."""
    parts = AuditedRun.objects.filter(run=run).order_by("-audit_id")
    newest = parts.values_list("pk", "audit__token").first()
    if newest is None:
        return None
    from review.audits.standing import standing_of

    return standing_of(newest[0], run.pk, run.dataset_id, newest[1])["figures"]


def audited_difference(first: Run, second: Run) -> dict[str, Any] | None:
    """The second's accuracy minus the first's, from the newest audit that covers both."""
    shared = AuditedRun.objects.filter(run=first, audit__parts__run=second)
    part = shared.order_by("-audit_id").select_related("audit").first()
    if part is None:
        return None
    from review.audits.standing import difference_of

    return difference_of(part, part.audit.parts.get(run=second))
