"""The jobs that pages and the API start."""

from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from review.reviewing.audits.drawing import Order
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.selectors import newest_audit


def start_drawing(runs: Sequence[Run], order: Order, *, token: UUID, by: User) -> Job:
    order.check()
    asked = {"run_pks": [run.pk for run in runs], "order": asdict(order), "token": str(token)}
    return running.start("draw_audit", title=f"Drawing an audit of {runs[0].name}", by=by, **asked)


def start_extending(part: AuditedRun, *, size: int, token: UUID, by: User) -> Job:
    if newest_audit(part.run).pk != part.audit_id:
        raise UserError(f"Only the newest audit of {part.run.name} can be extended.")
    asked = {"run_pk": part.run_id, "audit_pk": part.audit_id, "size": size, "token": str(token)}
    title = f"Extending the audit of {part.run.name}"
    return running.start("extend_audit", title=title, by=by, **asked)


def start_withdrawing(part: AuditedRun, *, by: User) -> Job:
    asked = {"run_pk": part.run_id, "audit_pk": part.audit_id}
    title = f"Withdrawing an audit of {part.run.name}"
    return running.start("withdraw_audit", title=title, by=by, **asked)
