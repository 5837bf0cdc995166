import uuid
from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run


def _run(run_pk: int) -> Run:
    if run := Run.ready.filter(pk=run_pk).first():
        return run
    raise UserError("That run is no longer there.")


@job("prepare_report")
def prepare(*, run_pk: int, by: User | None, progress: Progress) -> dict[str, Any]:
    from review.reporting.reports.packing import prepare_report  # every command loads this file

    prepared = prepare_report(run=_run(run_pk), by=by, progress=progress)
    url = reverse("run-report", args=[run_pk])
    return {"url": url, "message": "The report is ready to download.", "prepared": prepared.pk}


@job("sign_off")
def sign(
    *, run_pk: int, token: str, note: str = "", seen: str = "", by: User | None, progress: Progress
) -> dict[str, Any]:
    from review.reporting.reports.signing import sign_off

    run = _run(run_pk)
    signed = sign_off(
        run=run, by=by, note=note, token=uuid.UUID(token), seen=seen, progress=progress
    )
    url = reverse("run-report", args=[run_pk])
    return {"url": url, "message": f"{run.name} is signed off.", "sign_off": signed.pk}
