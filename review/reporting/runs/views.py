from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.web.paging import page_of
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from evaluation.scores.models import Scoring
from evaluation.scoring import PROFILES
from review.reporting.runs.forms import RescoreForm
from review.reporting.runs.lines import lines_of


@requires(Role.VIEWER)
@require_safe
def run_list(request: Request) -> HttpResponse:
    archived = request.GET.get("archived") == "yes"
    runs = Run.ready.select_related("dataset", "scoring__version").order_by("-pk")
    page = page_of(request, runs.filter(archived=archived), size=25)
    context = {
        "archived": archived,
        "others": runs.filter(archived=not archived).count(),
        "page": page,
        "lines": lines_of(page.rows),
        "jobs": Job.objects.filter(by=request.user, state__in=Job.OPEN).exclude(title=""),
    }
    return render(request, "review/runs.html", context)


def _scoring_page(request: Request, run: Run, form: RescoreForm) -> HttpResponse:
    scorings = run.scorings.filter(state=Scoring.State.DONE).select_related("version", "by")
    context = {"run": run, "form": form, "profiles": PROFILES.values()}
    return render(request, "review/scoring.html", context | {"scorings": scorings.order_by("-pk")})


@requires(Role.VIEWER)
@require_safe
def scoring_page(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    return _scoring_page(request, run, RescoreForm(run, profile=request.GET.get("profile")))


@requires(Role.CURATOR)
@require_POST
def rescore(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    form = RescoreForm(run, request.POST)
    if not form.is_valid():
        return _scoring_page(request, run, form)
    job = running.start(
        "rescore",
        title=f"Scoring {run.name} again",
        by=request.user,
        run_pk=run.pk,
        config=form.config().to_json(),
        version=form.cleaned_data["version"],
    )
    return redirect("job", job.pk)
