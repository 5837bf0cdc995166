from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.web.paging import page_of
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from evaluation.scoring import NO_REFERENCE
from review.ledger.exports.rows import states_seen
from review.ledger.search.finding import search
from review.ledger.slices.selectors import Unprepared, slice_in
from review.ledger.verdicts.models import Tally, Verdict
from review.ledger.verdicts.selectors import Filters, count, unblinded, verdicts_for, verdicts_of
from review.reporting.results import table
from review.reporting.results.bands import Band, metrics_in
from review.reporting.results.explanation import explain
from review.reporting.runs.metrics import metric_name
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.queue.sightings import note_sighting
from review.reviewing.queue.slicing import slice_menus


@requires(Role.VIEWER)
@require_safe
def results_page(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    try:
        context = _table(request, run)
    except Unprepared as error:
        if request.htmx and request.htmx.target == "results":
            return HttpResponseClientRedirect(request.get_full_path())
        return render(request, "review/audits/settling.html", {"why": error})
    if request.htmx and request.htmx.target == "settling":
        return HttpResponseClientRefresh()
    return render(request, "review/results/table.html", context)


def _table(request: Request, run: Run) -> dict[str, Any]:
    query = request.GET
    filters, text, sort = Filters.of(query), query.get("q", "").strip(), query.get("sort", "row")
    band, part = Band.of(run, query), slice_in(run, query)
    everything = Tally.objects.filter(run=run)
    tallies = unblinded(everything, request.user)
    verdicts, total = verdicts_of(run, filters, request.user)
    if part:
        verdicts = part.narrow(verdicts)
        total = sum(tally.count for tally in part.within(filters.narrow(tallies)))
    keys = table.keys_in_order(search(verdicts, run, text), band, sort)
    page = page_of(request, keys, total=None if text or band else total)
    rows = Verdict.objects.select_related("task", "result", "score")
    shown = rows.defer("result__contexts", "result__steps", "score__explanation").in_bulk(page.rows)
    states = states_seen(list(shown.values()))
    metrics = metrics_in(run)
    # Beside the score stands the chosen metric, or else the one that says most.
    metric = band.column.name if band.column else "groundedness" * ("groundedness" in metrics)
    for verdict in shown.values():
        verdict.metric = verdict.score.metrics.get(metric)  # type: ignore[attr-defined]
    return {
        "run": run,
        "page": page,
        "lines": [(shown[pk], states[pk]) for pk in page.rows],
        "menus": table.menus(tallies, filters),
        **slice_menus(run, query),
        "metrics": {name: metric_name(name) for name in filter(None, [*metrics, metric])},
        "metric": metric,
        "metric_label": metric_name(metric),
        "keyed": any(verdict.profile != NO_REFERENCE for verdict in shown.values()),
        "narrowed": bool(filters or text or band or part),
        "band": {name: query[name] for name in ("metric", "low", "high") if query.get(name)},
        "q": text,
        "sort": sort,
        "hidden": count(everything) - count(tallies),
    }


@requires(Role.VIEWER)
@require_safe
def result_page(request: Request, pk: int) -> HttpResponse:
    verdicts = verdicts_for(request.user).select_related("run", "task", "result", "score")
    verdict = get_object_or_404(verdicts, pk=result_pk_of(pk))
    note_sighting(verdict, by=request.user)
    return render(request, "review/results/result.html", explain(verdict, request.user))
