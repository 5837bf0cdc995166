"""Every command loads this module, so each job imports what it needs only when it runs."""

import uuid
from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.core.wording import counted
from capbench_site.files import store
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run
from review.ledger.verdicts.moments import one_moment_of
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.models import Audit
from review.reviewing.audits.selectors import live_parts
from review.reviewing.audits.signals import audit_finished


@job("draw_audit")
def draw(
    *, run_pks: list[int], order: dict[str, Any], token: str, by: User | None, progress: Progress
) -> dict[str, Any]:
    from review.reviewing.audits.drawing import ERASED, Order, draw_audit

    runs = list(Run.ready.filter(pk__in=run_pks))
    if len(runs) < len(set(run_pks)):
        raise UserError(ERASED)
    progress.stage("Drawing the sample")
    asked = Order(**{**order, "criteria": Criteria(**order["criteria"])})
    audit, _ = draw_audit(runs=runs, order=asked, by=by, token=uuid.UUID(token))
    return {
        "url": reverse("run-audits", args=[run_pks[0]]),
        "message": f"Drew an audit of {counted(audit.size, 'task')}. Its cases are served first.",
        "audit": audit.pk,
    }


@job("extend_audit")
def extend(
    *, run_pk: int, audit_pk: int, size: int, token: str, by: User | None, progress: Progress
) -> dict[str, Any]:
    from review.reviewing.audits.extending import extend_audit, plan_extension, was_done

    progress.stage("Drawing more tasks")
    if not was_done(uuid.UUID(token)):
        extension = plan_extension(audit=_audit(audit_pk), size=size)
        extend_audit(extension=extension, by=by, token=uuid.UUID(token))
    message = f"Added {counted(_audit(audit_pk).extensions[-1], 'task')} to the audit."
    return {"url": reverse("run-audits", args=[run_pk]), "message": message, "audit": audit_pk}


@job("withdraw_audit")
def withdraw(*, run_pk: int, audit_pk: int, by: User | None, progress: Progress) -> dict[str, Any]:
    from review.reviewing.audits.withdrawing import withdraw_audit

    withdraw_audit(audit=_audit(audit_pk), by=by)
    message = "The audit is withdrawn. It stays listed in reports."
    return {"url": reverse("run-audits", args=[run_pk]), "message": message, "audit": audit_pk}


def _audit(pk: int) -> Audit:
    if audit := Audit.objects.filter(pk=pk).first():
        return audit
    raise UserError("That audit has been erased with its runs.")


@job("announce_audit", follow_up=True)
def announce(
    *, audit_pk: int, after_a_publish: bool = False, by: User | None, progress: Progress
) -> None:
    from review.reviewing.audits.standing import standings_of

    unannounced = live_parts().filter(audit=audit_pk, audit__announced=False)
    parts = list(unannounced.filter(run__scoring__isnull=False))
    if after_a_publish:
        with one_moment_of([part.run for part in parts]):
            pass  # its exclusions have now reached the verdicts
    if parts and all(each["finished"] and each["figures"] for each in standings_of(parts)):
        audit_finished.send(Audit, audit=parts[0].audit, runs=[part.run for part in parts])
        Audit.objects.filter(pk=audit_pk, extensions=parts[0].audit.extensions).update(
            announced=True
        )


@job("serve_audit", follow_up=True)
def serve(*, audit_pk: int, by: User | None, progress: Progress) -> None:
    from review.reviewing.audits.serving import finish_serving

    if audit := Audit.objects.filter(pk=audit_pk).first():
        finish_serving(audit, progress)


@job("import_sheet")
def take_sheet(
    *, run_pk: int, file_pk: int, reviewer: str, by: User | None, progress: Progress
) -> dict[str, Any]:
    from review.reviewing.audits.sheet_import import import_sheet

    run, file = Run.ready.filter(pk=run_pk).first(), store.find(file_pk)
    if run is None:
        raise UserError("That run has been erased.")
    progress.stage(f"Reading {file.name}")
    with store.on_disk(file) as path:
        done = import_sheet(path=path, name=file.name, run=run, reviewer=reviewer, by=by)
    return {
        "url": reverse("run-audits", args=[run_pk]),
        "message": f"Decisions by {done.reviewer.username}: {done.added:,} new, "
        f"{done.unchanged:,} already in."
        + f" Marks on {counted(done.marked, 'result')}."
        * bool(done.marked),
    }
