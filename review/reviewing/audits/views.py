import uuid
from datetime import datetime
from typing import Any

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.files import store
from capbench_site.jobs import running
from capbench_site.web.downloads import download
from capbench_site.web.forms import posted, refusals_on
from datasets.writing import CONTENT_TYPES
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from review.charts.ranges import Axis
from review.ledger.verdicts.models import Queue, Tally
from review.ledger.verdicts.selectors import count, counts_of
from review.reviewing.audits.drawing import cost_of
from review.reviewing.audits.forms import AuditForm, ExtendForm, SheetForm, WithdrawForm
from review.reviewing.audits.headline import audited_figures
from review.reviewing.audits.leading import Figures, telling
from review.reviewing.audits.listing import audits_of, current
from review.reviewing.audits.selectors import every_part, flattery, live_parts, newest_audit
from review.reviewing.audits.settling import when_settled
from review.reviewing.audits.starting import start_drawing, start_extending, start_withdrawing
from review.reviewing.audits.withdrawing import has_begun
from review.reviewing.audits.wording import duration


@requires(Role.VIEWER)
@require_safe
def audit_page(request: Request, pk: int) -> HttpResponseBase:
    run = run_or_404(pk)
    return when_settled(request, [run], lambda: _audit_page(request, run, SheetForm()))


def _audit_page(request: Request, run: Run, form: SheetForm) -> HttpResponse:
    """It shows totals only: a stratum, or a case's place in one, would give its score away."""
    audits = [{**a, "drawn_at": datetime.fromisoformat(a["drawn_at"])} for a in audits_of(run)]
    context: dict[str, Any] = {"run": run, "audits": audits, "form": form}
    if audit := current(audits):
        counts, figures = counts_of(run), telling(audited_figures(run))
        with_it = Run.ready.filter(audit_parts__audit=audit["id"]).exclude(pk=run.pk)
        rest = audit["frame"] - audit["known"] - audit["size"]
        more = {"audit": audit["id"], "size": min(rest, audit["size"]), "token": uuid.uuid4()}
        context |= {
            "audit": audit,
            "figures": figures,
            "flattery": figures and flattery(run, figures["audit"]),
            "pass_rate": counts.pass_rate,
            "others": with_it.order_by("pk"),
            "beyond_gap": audit["decided"] - audit["judged"],
            "outside": max(0, counts.included - counts.unscored - audit["frame"]),
            "escalated": count(Tally.objects.filter(run=run, blind=True, queue=Queue.ESCALATED)),
            "extend_form": audit["finished"] and rest > 0 and ExtendForm(initial=more),
            "may_withdraw": request.user.is_administrator
            and not audit["finished"]
            and not has_begun(newest_audit(run)),
            **_chart(figures, counts.pass_rate),
        }
    return render(request, "review/audits/audits.html", context)


def _chart(figures: Figures | None, pass_rate: float | None) -> dict[str, Any]:
    if not figures:
        return {}
    axis = Axis.around(figures["low"], figures["high"], pass_rate)
    return {"axis": axis, "range": axis.range_of(figures), "metric_at": axis.at(pass_rate)}


@requires(Role.ADMINISTRATOR)
@require_safe
def plan_page(request: Request, pk: int) -> HttpResponse:
    run, query = run_or_404(pk), request.GET
    if "ask" in query:
        return _plan_page(request, run, AuditForm(run, query))
    return _plan_page(request, run, AuditForm.suggested(run, query.getlist("others")))


def _plan_page(request: Request, run: Run, form: AuditForm) -> HttpResponse:
    context: dict[str, Any] = {
        "run": run,
        "form": form,
        "replaces": live_parts().filter(run=run).exists(),
    }
    if (present := audited_figures(run)) and present["finished"]:
        context["present_points"] = (present["high"] - present["low"]) * 50
    if form.is_valid():
        with refusals_on(form):
            cost = cost_of(runs=form.runs(), order=form.order())
            context |= {
                "cost": cost,
                "warning": cost.warning(form.order().criteria),
                "time": duration(cost.hours),
                "points": cost.expected_width * 100,
            }
    return render(request, "review/audits/plan.html", context)


@requires(Role.ADMINISTRATOR)
@require_POST
def draw(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    form = AuditForm(run, request.POST)
    if not form.is_valid():
        return _plan_page(request, run, form)
    job = start_drawing(form.runs(), form.order(), token=form.request_token(), by=request.user)
    return redirect("job", job.pk)


@requires(Role.ADMINISTRATOR)
@require_POST
def extend(request: Request, pk: int) -> HttpResponse:
    run, asked = run_or_404(pk), posted(ExtendForm, request)
    part = get_object_or_404(live_parts(), run=run, audit=asked["audit"])
    token = uuid.uuid5(asked["token"], str(asked["size"]))
    return redirect(
        "job", start_extending(part, size=asked["size"], token=token, by=request.user).pk
    )


@requires(Role.ADMINISTRATOR)
@require_POST
def withdraw(request: Request, pk: int) -> HttpResponse:
    run, asked = run_or_404(pk), posted(WithdrawForm, request)
    part = get_object_or_404(every_part(), run=run, audit=asked["audit"])
    return redirect("job", start_withdrawing(part, by=request.user).pk)


@requires(Role.CURATOR)
@require_GET
def download_sheet(request: Request, pk: int) -> StreamingHttpResponse:
    from review.reviewing.audits.sheet import blind_sheet  # XlsxWriter is slow to load

    audit = newest_audit(run_or_404(pk))
    content, _ = blind_sheet(audit=audit, by=request.user)
    return download([content], name=f"audit-{audit.pk}.xlsx", content_type=CONTENT_TYPES["xlsx"])


@requires(Role.CURATOR)
@require_POST
def upload_sheet(request: Request, pk: int) -> HttpResponse:
    run, form = run_or_404(pk), SheetForm(request.POST, request.FILES)
    if not form.is_valid():
        return _audit_page(request, run, form)
    upload = form.cleaned_data["file"]
    file = store.store(name=upload.name, content=upload.chunks(), by=request.user)
    job = running.start(
        "import_sheet",
        title=f"Importing {file.name}",
        by=request.user,
        run_pk=run.pk,
        file_pk=file.pk,
        reviewer=form.cleaned_data["reviewer"],
    )
    return redirect("job", job.pk)
