from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.catalogue.benchmarks import BENCHMARKS
from evaluation.runs.lookup import run_or_404
from review.ledger.slices.selectors import Slice, slices_of
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.reporting.dashboard import panels
from review.reporting.dashboard.overview import Overview
from review.reporting.dashboard.steps import next_steps
from review.reporting.runs.slices import slice_figures
from review.reporting.runs.wording import scorer_notes
from review.reviewing.audits.settling import when_settled


@requires(Role.VIEWER)
@require_safe
def run_page(request: Request, pk: int) -> HttpResponseBase:
    """`column` adds its slices, and `value` narrows the page to one of them."""
    run, column, value = run_or_404(pk), request.GET.get("column"), request.GET.get("value")

    def page() -> HttpResponse:
        overview = Overview(run, request.user, sliced=slices_of(run, column) if column else None)
        if overview.sliced and value:
            return _slice_page(request, overview, overview.sliced.one(value))
        context = {"run": run, "summary": overview.summary, "overview": overview}
        steps = next_steps(overview, request.user)
        return render(request, "review/dashboard/run.html", context | {"steps": steps})

    return when_settled(request, [run], page, first=lambda: column and slices_of(run, column))


def _slice_page(request: Request, overview: Overview, part: Slice) -> HttpResponse:
    tallies, rows = part.tallies(overview.tallies), overview.rows.within(**part.query)
    context = {
        "kind": part.of.name,
        "name": part.label,
        "line": overview.breakdown[part.code],
        "query": urlencode(part.query),
    }
    return _part_page(request, overview, tallies, rows, "category", context)


@requires(Role.VIEWER)
@require_safe
def source_page(request: Request, pk: int) -> HttpResponseBase:
    run, name = run_or_404(pk), request.GET.get("name", "")

    def page() -> HttpResponse:
        overview = Overview(run, request.user)
        tallies = [tally for tally in overview.tallies if tally.source_dataset == name]
        if not (name and tallies):
            raise Http404
        by = "subcategory" if any(tally.subcategory for tally in tallies) else "category"
        context = {"kind": "Source", "name": name, "benchmark": BENCHMARKS.get(name)}
        return _part_page(
            request, overview, tallies, overview.rows.within(source=name), by, context
        )

    return when_settled(request, [run], page)


def _part_page(
    request: Request,
    overview: Overview,
    tallies: list[Tally],
    rows: panels.Rows,
    by: str,
    context: dict[str, Any],
) -> HttpResponse:
    visible = [tally for tally in tallies if overview.sees_all or not tally.blind]
    counts, title = Counts.of(visible), "Accuracy by subject"
    context |= {
        "run": overview.run,
        "on_overview": True,
        "figures": slice_figures(counts),
        "notes": scorer_notes(overview.summary),
        "waiting": counts.open,
        "hidden": sum(tally.count for tally in tallies) - counts.results,
        "rows_url": rows.url(),
        "subjects": any(getattr(tally, by) for tally in visible)
        and panels.accuracy(visible, by, rows, title, shown=panels.MOST_BARS),
        "beside": [panels.verdicts(visible, rows), panels.flags(counts, rows)],
    }
    return render(request, "review/dashboard/part.html", context)
