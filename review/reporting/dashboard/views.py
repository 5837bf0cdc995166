from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.catalogue.benchmarks import BENCHMARKS
from evaluation.runs.lookup import run_or_404
from review.ledger.verdicts.counts import Counts
from review.reporting.dashboard import panels
from review.reporting.dashboard.overview import Overview
from review.reporting.dashboard.steps import next_steps
from review.reporting.runs.slices import slice_figures
from review.reviewing.audits.settling import when_settled


@requires(Role.VIEWER)
@require_safe
def run_page(request: Request, pk: int) -> HttpResponseBase:
    run = run_or_404(pk)
    return when_settled(request, [run], lambda: _run_page(request, Overview(run, request.user)))


def _run_page(request: Request, overview: Overview) -> HttpResponse:
    context = {"run": overview.run, "summary": overview.summary, "overview": overview}
    steps = next_steps(overview, request.user)
    return render(request, "review/dashboard/run.html", context | {"steps": steps})


@requires(Role.VIEWER)
@require_safe
def source_page(request: Request, pk: int) -> HttpResponseBase:
    run = run_or_404(pk)
    return when_settled(request, [run], lambda: _source_page(request, Overview(run, request.user)))


def _source_page(request: Request, overview: Overview) -> HttpResponse:
    name = request.GET.get("name", "")
    whole = Counts.of(tally for tally in overview.tallies if tally.source_dataset == name)
    if not (name and whole.results):
        raise Http404
    tallies = [tally for tally in overview.visible if tally.source_dataset == name]
    counts, rows = Counts.of(tallies), overview.rows.within(source=name)
    by = "subcategory" if any(tally.subcategory for tally in tallies) else "category"
    context = {
        "run": overview.run,
        "source_view": True,
        "name": name,
        "benchmark": BENCHMARKS.get(name),
        "figures": slice_figures(counts),
        "hidden": whole.results - counts.results,
        "rows_url": rows.url(),
        "subjects": panels.accuracy(
            tallies, by, rows, "Accuracy by subject", shown=panels.MOST_BARS
        ),
        "beside": [panels.verdicts(tallies, rows), panels.flags(counts, rows)],
    }
    return render(request, "review/dashboard/source.html", context)
