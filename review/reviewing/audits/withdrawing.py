"""Taking back an audit that was drawn by mistake. It stays on the record."""

from django.db import transaction
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.trail import chain
from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.keeping import lock_dataset
from review.reviewing.audits.models import Audit
from review.reviewing.audits.packing import sampled_tasks
from review.reviewing.audits.selectors import live_parts


def has_begun(audit: Audit) -> bool:
    """Whether anyone has ruled on one of its answers since the draw, even if they undid it."""
    since = Decision.objects.filter(at__gte=audit.drawn_at, by__isnull=False)
    answers = Result.objects.filter(run__audit_parts__audit=audit)
    return any(
        set(found).intersection(answers.filter(task__in=some).values_list("task", "answer_key"))
        for some in batches(sampled_tasks(audit))
        if (found := since.filter(task__in=some).values_list("task", "answer_key"))
    )


@transaction.atomic
def withdraw_audit(*, audit: Audit, by: User | None) -> None:
    """Only before its first decision: later, one could drop an audit for what it found."""
    lock_dataset(audit.dataset_id)
    audit.refresh_from_db()
    if audit.withdrawn_at:
        return
    if has_begun(audit):
        raise UserError(
            f"People have begun to judge audit {audit.pk}, so it cannot be withdrawn. "
            "Finish it, or draw another."
        )
    audit.withdrawn_at = timezone.now()
    audit.save(update_fields=["withdrawn_at"])
    runs = list(Run.objects.filter(audit_parts__audit=audit).order_by("pk"))
    # Each run's earlier audit gets its place in the queue back.
    earlier = {part.audit_id for run in runs if (part := live_parts().filter(run=run).first())}
    for pk in sorted({audit.pk, *earlier}):
        running.start("serve_audit", by=by, audit_pk=pk)
    for run in runs:
        chain.record(by, "audit.withdrawn", run, audit=audit.pk)
