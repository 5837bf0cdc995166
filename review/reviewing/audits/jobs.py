"""Every command loads this module, so each job imports what it needs only when it runs."""

import uuid
from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.files import store
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.models import Audit


@job("draw_audit")
def draw(
    *, run_pks: list[int], order: dict[str, Any], token: str, by: User | None, progress: Progress
) -> dict[str, Any]:
    from review.reviewing.audits.drawing import Order, draw_audit

    runs = list(Run.ready.filter(pk__in=run_pks))
    if len(runs) < len(set(run_pks)):
        raise UserError("One of these runs has been erased.")
    progress.stage("Drawing the sample")
    asked = Order(**{**order, "criteria": Criteria(**order["criteria"])})
    audit, _ = draw_audit(runs=runs, order=asked, by=by, token=uuid.UUID(token))
    return {
        "url": reverse("run-audits", args=[run_pks[0]]),
        "message": f"Drew an audit of {audit.size:,} tasks. Reviewers get its cases first.",
        "audit": audit.pk,
    }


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
        f"{done.unchanged:,} already in.",
    }
