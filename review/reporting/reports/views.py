import uuid

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.core.locks import held
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from capbench_site.jobs import running
from capbench_site.web.downloads import download
from evaluation.runs.lookup import run_or_404
from review.reporting.dashboard.overview import Overview
from review.reporting.reports import executive, signing
from review.reporting.reports.contents import FILES
from review.reporting.reports.facts import facts_of
from review.reporting.reports.models import PreparedReport, SignOff
from review.reporting.reports.packing import prepare_report, record_export
from review.reporting.runs.summary import summarise

AT_ONCE = 5000  # results. A larger report is a job.


@requires(Role.VIEWER)
@require_safe
def report_page(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    overview = Overview(run, request.user)
    sign_offs = list(run.sign_offs.select_related("by", "file").order_by("-pk"))
    mine = run.prepared_reports.filter(file__by=request.user).exclude(file__sha256="")
    context = {
        "files": [(name, about.replace("`", "")) for name, about in FILES.items()],
        "sign_offs": sign_offs,
        "moved": sign_offs and not signing.is_current(sign_offs[0], overview.summary),
        "prepared": mine.select_related("file").order_by("-pk").first(),
        "seen": signing.figures_digest(overview.summary),
        "token": uuid.uuid4(),
        "longest_note": signing.LONGEST_NOTE,
    }
    page = executive.page_context(overview, facts_of(overview))
    return render(request, "review/reports/report.html", page | context)


@requires(Role.VIEWER)
@require_safe
def summary_page(request: Request, pk: int) -> HttpResponse:
    overview = Overview(run_or_404(pk), request.user, linked=False)
    policy = f"{executive.content_policy()}; frame-ancestors 'none'"
    page = executive.executive_summary(overview, facts_of(overview))
    return HttpResponse(page, headers={"Content-Security-Policy": policy})


@requires(Role.ADMINISTRATOR)
@require_POST
def prepare(request: Request, pk: int) -> HttpResponseBase:
    run = run_or_404(pk)
    with held(f"run:{pk}", wait=False) as idle:
        if idle and (run.result_count or 0) <= AT_ONCE:
            return _zip(prepare_report(run=run, by=request.user).file)
    title = f"Writing the report on {run.name}"
    job = running.start("prepare_report", title=title, by=request.user, run_pk=pk)
    return redirect("job", job.pk)


@requires(Role.ADMINISTRATOR)
@require_POST
def sign(request: Request, pk: int) -> HttpResponse:
    run, seen = run_or_404(pk), request.POST.get("seen", "")
    try:
        token = uuid.UUID(request.POST.get("token", ""))
    except ValueError:
        raise UserError("The form is incomplete. Load the report's page again.") from None
    if seen != signing.figures_digest(summarise(run)):
        messages.warning(request, signing.MOVED)
        return redirect("run-report", pk)
    job = running.start(
        "sign_off",
        title=f"Signing {run.name} off",
        by=request.user,
        run_pk=pk,
        note=signing.clean_note(request.POST.get("note", "")),
        token=str(token),
        seen=seen,
    )
    return redirect("job", job.pk)


@requires(Role.ADMINISTRATOR)
@require_GET
def download_prepared(request: Request, pk: int) -> HttpResponseBase:
    kept = PreparedReport.objects.filter(run__scoring__isnull=False).exclude(file__sha256="")
    return _zip(get_object_or_404(kept, pk=pk).file)


@requires(Role.ADMINISTRATOR)
@require_GET
def download_signed(request: Request, pk: int) -> HttpResponseBase:
    signed = get_object_or_404(SignOff, pk=pk, run__scoring__isnull=False)
    record_export(request.user, signed.run, signed.checksums)
    return _zip(signed.file)


def _zip(file: StoredFile) -> HttpResponseBase:
    response = download(store.read(file), name=file.name, content_type="application/zip")
    response["Content-Length"] = file.size
    return response
