from collections.abc import Sequence

from django.db.models import Count, QuerySet, Subquery

from capbench_site.core.errors import UserError
from evaluation.runs.models import Run
from review.reviewing.audits.models import Audit, AuditedRun

_ARRAYS = ("strata", "guesses", "audit__tasks", "audit__sample", "audit__added")


def every_part() -> QuerySet[AuditedRun]:
    """Newest first. An array is fetched only when it is read."""
    return AuditedRun.objects.select_related("audit").defer(*_ARRAYS).order_by("-audit_id")


def live_parts() -> QuerySet[AuditedRun]:
    return every_part().filter(audit__withdrawn_at=None)


def newest_audit(*runs: Run) -> Audit:
    """The one that reviewers are working on, which all these runs must share."""
    newest = []
    for run in runs:
        if (part := live_parts().filter(run=run).first()) is None:
            raise UserError(f"{run.name} has no audit yet. Draw one first.")
        newest.append(part.audit_id)
    if len(set(newest)) > 1:
        raise UserError("These runs do not share their newest audit. Name one at a time.")
    return Audit.objects.get(pk=newest[0])


def shared_audits(runs: Sequence[Run]) -> list[list[AuditedRun]]:
    """For each audit that covers them all, newest first: their parts, in the runs' order."""
    audits = AuditedRun.objects.filter(run__in=runs).values("audit").annotate(runs=Count("pk"))
    whole = live_parts().filter(audit__in=audits.filter(runs=len(runs)).values("audit"))
    parts = {(part.audit_id, part.run_id): part for part in whole.filter(run__in=runs)}
    numbers = sorted({audit for audit, _ in parts}, reverse=True)
    return [[parts[audit, run.pk] for run in runs] for audit in numbers]


def flattery(run: Run, audit_pk: int) -> str:
    """A warning where the run's scorer has since learned from this audit's labels."""
    if run.scoring and run.scoring.config.get("weights"):
        drawn = Audit.objects.filter(pk=audit_pk).values("drawn_at")
        since = run.dataset.refits.filter(created_at__gt=Subquery(drawn)).values_list(
            "weights", flat=True
        )
        if run.scoring.config["weights"] in since:
            return (
                "The scorer was fitted on the audit's answers, so its agreement with people there "
                "flatters it. The audited estimate does not use the fitted scorer."
            )
    return ""
