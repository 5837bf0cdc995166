from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.web.paging import page_of
from evaluation.runs.lookup import run_or_404
from review.ledger.exports.rows import states_seen
from review.ledger.search.finding import search
from review.ledger.verdicts.models import Tally, Verdict
from review.ledger.verdicts.selectors import Filters, count, unblinded, verdicts_for, verdicts_of
from review.reporting.results import table
from review.reporting.results.explanation import explain
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.queue.sightings import note_sighting


@requires(Role.VIEWER)
@require_safe
def results_page(request: Request, pk: int) -> HttpResponse:
    run, query = run_or_404(pk), request.GET
    filters, text = Filters.of(query), query.get("q", "").strip()
    band = {name: query[name] for name in ("metric", "low", "high") if query.get(name)}
    verdicts, total = verdicts_of(run, filters, request.user)
    verdicts = search(table.in_band(verdicts, band), run, text)
    everything = Tally.objects.filter(run=run)
    tallies = unblinded(everything, request.user)
    sort = query.get("sort", "row")
    # Keys first: sorting and skipping then touch no text.
    keys = table.in_order(verdicts, sort).values_list("pk", flat=True)
    page = page_of(request, keys, total=None if text or band else total)
    shown = Verdict.objects.select_related("task", "result").in_bulk(page.rows)
    states = states_seen(list(shown.values()))
    context = {
        "run": run,
        "page": page,
        "lines": [(shown[pk], states[pk]) for pk in page.rows],
        "menus": table.menus(tallies, filters),
        "narrowed": bool(filters or text or band),
        "band": band,
        "q": text,
        "sort": sort,
        "hidden": count(everything) - count(tallies),
    }
    return render(request, "review/results/table.html", context)


@requires(Role.VIEWER)
@require_safe
def result_page(request: Request, pk: int) -> HttpResponse:
    verdicts = verdicts_for(request.user).select_related("run", "task", "result", "score")
    verdict = get_object_or_404(verdicts, pk=result_pk_of(pk))
    note_sighting(verdict, by=request.user)
    return render(request, "review/results/result.html", explain(verdict, request.user))
