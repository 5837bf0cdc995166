import uuid
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from capbench_site.jobs import running
from capbench_site.signing.keys import public_key
from capbench_site.web.downloads import download
from capbench_site.web.forms import posted
from evaluation.runs.lookup import run_or_404
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of, work_on
from review.reporting.dashboard.overview import Overview
from review.reporting.reports import signing
from review.reporting.reports.contents import FILES
from review.reporting.reports.documents.basis import described
from review.reporting.reports.documents.executive import CONTENT_POLICY, executive_summary
from review.reporting.reports.facts import facts_of, matter_of
from review.reporting.reports.models import PreparedReport
from review.reporting.reports.packing import prepare_report, record_export
from review.reporting.runs.summary import summarise
from review.reporting.sign_offs.models import SignOff
from review.reporting.sign_offs.selectors import figures_digest, is_current, last_sign_off

AT_ONCE = 5000  # results. A larger report is a job.


class SignOffForm(forms.Form):
    token = forms.UUIDField()
    seen = forms.CharField(required=False)
    note = forms.CharField(required=False)


@requires(Role.VIEWER)
@require_safe
def report_page(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    overview = Overview(run, request.user)
    sign_offs = list(run.sign_offs.select_related("by", "file").order_by("-pk"))
    mine = run.prepared_reports.filter(file__by=request.user).exclude(file__sha256="")
    context = {
        "files": FILES.items(),
        "sign_offs": sign_offs,
        "moved": sign_offs and not is_current(sign_offs[0], overview.summary),
        "prepared": mine.select_related("file").order_by("-pk").first(),
        "seen": figures_digest(overview.summary),
        "token": uuid.uuid4(),
        "longest_note": signing.LONGEST_NOTE,
    }
    page: dict[str, Any] = {"run": run, "overview": overview, "summary": overview.summary}
    page |= {"described": described(facts_of(overview)), "public_key": public_key()}
    return render(request, "review/reports/report.html", page | context)


@requires(Role.VIEWER)
@require_safe
def summary_page(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    with one_moment_of([run], patience=A_REQUEST):
        overview, signed = Overview(run, request.user), last_sign_off(run)
        holds = signed and is_current(signed, overview.summary)
        facts = facts_of(overview)
    facts["sign_off"] = signing.as_json(signed) if signed and holds else None
    page = executive_summary(matter_of(overview, facts))
    policy = f"{CONTENT_POLICY}; frame-ancestors 'none'"
    return HttpResponse(page, headers={"Content-Security-Policy": policy})


@requires(Role.ADMINISTRATOR)
@require_POST
def prepare(request: Request, pk: int) -> HttpResponseBase:
    run = run_or_404(pk)
    if (run.result_count or 0) <= AT_ONCE and not work_on([run]):
        return download_zip(prepare_report(run=run, by=request.user).file)
    title = f"Writing the report on {run.name}"
    job = running.start("prepare_report", title=title, by=request.user, run_pk=pk)
    return redirect("job", job.pk)


@requires(Role.ADMINISTRATOR)
@require_POST
def sign(request: Request, pk: int) -> HttpResponse:
    run, given = run_or_404(pk), posted(SignOffForm, request)
    if given["seen"] != figures_digest(summarise(run)):
        messages.warning(request, signing.MOVED)
        return redirect("run-report", pk)
    job = running.start(
        "sign_off",
        title=f"Signing {run.name} off",
        by=request.user,
        run_pk=pk,
        note=signing.clean_note(given["note"]),
        token=str(given["token"]),
        seen=given["seen"],
    )
    return redirect("job", job.pk)


@requires(Role.ADMINISTRATOR)
@require_GET
def download_prepared(request: Request, pk: int) -> HttpResponseBase:
    kept = PreparedReport.objects.filter(run__scoring__isnull=False).exclude(file__sha256="")
    return download_zip(get_object_or_404(kept, pk=pk).file)


@requires(Role.ADMINISTRATOR)
@require_GET
def download_signed(request: Request, pk: int) -> HttpResponseBase:
    signed = get_object_or_404(SignOff, pk=pk, run__scoring__isnull=False)
    record_export(request.user, signed.run, signed.checksums)
    return download_zip(signed.file)


def download_zip(file: StoredFile) -> HttpResponseBase:
    response = download(store.read(file), name=file.name, content_type="application/zip")
    response["Content-Length"] = file.size
    return response
