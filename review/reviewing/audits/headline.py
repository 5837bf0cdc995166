"""The audited estimate that leads a run's figures."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count

from evaluation.runs.models import Run
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.standing import differences_of, standing_of


def audited_figures(run: Run) -> dict[str, Any] | None:
    """`estimate`, `low`, `high`, `judged`, `finished` and more, from the run's newest audit."""
    parts = AuditedRun.objects.filter(run=run).order_by("-audit_id")
    newest = parts.values_list("pk", "audit__token").first()
    if newest is None:
        return None
    return standing_of(newest[0], run.pk, run.dataset_id, newest[1])["figures"]


def audited_difference(first: Run, second: Run) -> dict[str, Any] | None:
    """The second's accuracy minus the first's, from the newest audit that covers both."""
    parts = shared_audit([first, second])
    if not parts:
        return None
    return differences_of(parts)[0, 1]


def shared_audit(runs: Sequence[Run]) -> list[AuditedRun]:
    """Each run's part in the newest audit that covers them all. Empty where there is none."""
    audits = AuditedRun.objects.filter(run__in=runs).values("audit_id").annotate(runs=Count("pk"))
    newest = audits.filter(runs=len(runs)).order_by("-audit_id").values("audit_id")[:1]
    parts = AuditedRun.objects.filter(audit__in=newest, run__in=runs).select_related("audit")
    return sorted(parts, key=lambda part: [run.pk for run in runs].index(part.run_id))
