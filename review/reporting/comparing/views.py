from collections.abc import Callable
from functools import partial, wraps
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models.functions import Coalesce, TruncDate
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.downloads import download
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.writing import CONTENT_TYPES, stream_rows
from evaluation.runs.models import Run
from review.charts.ranges import Axis
from review.ledger.slices.columns import offered_columns
from review.reporting.comparing import display, exporting, history, matrix, wording
from review.reporting.comparing.choosing import address_of, chosen_runs, column_of
from review.reporting.comparing.leaderboard import leaderboard
from review.reporting.comparing.lineup import Lineup, line_up
from review.reporting.comparing.memo import memo
from review.reporting.comparing.metrics import FOR_A_PAGE
from review.reporting.comparing.pairing import comparison
from review.reporting.runs.lines import lines_of
from review.reviewing.audits.selectors import shared_audits
from review.reviewing.audits.settling import when_settled

MOST_OFFERED = 500


@requires(Role.VIEWER)
@require_safe
def choose_page(request: Request) -> HttpResponse:
    return _choose_page(request, chosen_runs(request.GET))


def _choose_page(request: Request, chosen: list[Run], problem: str = "") -> HttpResponse:
    latest = (
        Run.ready.filter(archived=False).select_related("dataset").order_by("-pk")[:MOST_OFFERED]
    )
    runs = sorted({*latest, *chosen}, key=lambda run: (-run.dataset_id, run.pk))
    groups = [(dataset, list(some)) for dataset, some in groupby(runs, lambda run: run.dataset)]
    context = {"groups": groups, "chosen": chosen, "problem": problem, "enough": len(runs) > 1}
    return render(request, "review/comparing/choose.html", context)


def of_chosen_runs(view: Callable[[Request, Lineup], HttpResponseBase], paired: bool = True) -> Any:
    """Hands the view the runs in the address, or asks for them."""

    def page(request: Request, runs: list[Run]) -> HttpResponseBase:
        try:
            lineup = line_up(runs, hide_blind=not request.user.is_curator, paired=paired)
        except UserError as error:
            return _choose_page(request, runs, str(error) if runs else "")
        column = column_of(runs, request.GET.get("column"))
        return view(request, lineup.sliced(column, request.GET.get("value")))

    @wraps(view)
    def lined_up(request: Request) -> HttpResponseBase:
        runs = chosen_runs(request.GET)
        prepare = partial(column_of, runs, request.GET.get("column"))
        return when_settled(request, runs, lambda: page(request, runs), first=prepare)

    return requires(Role.VIEWER)(require_safe(lined_up))


def _page(request: Request, lineup: Lineup, name: str, **context: Any) -> HttpResponse:
    runs, candidate = list(lineup.runs), lineup.runs[_candidate(request, lineup)]
    whole = f"{address_of(runs)}&candidate={candidate.pk}"
    context |= {
        "runs": runs,
        "baseline": runs[0],
        "candidate": candidate,
        "whole": whole,
        "address": f"{whole}&{urlencode(lineup.part.query)}" if lineup.part else whole,
        "part": lineup.part,
        "column": lineup.column and lineup.column.name,
        "hidden": int((~lineup.visible).sum()),
    }
    return render(request, f"review/comparing/{name}.html", context)


def _candidate(request: Request, lineup: Lineup) -> int:
    keys = [str(run.pk) for run in lineup.runs]
    return keys.index(asked) if (asked := request.GET.get("candidate")) in keys[1:] else 1


@of_chosen_runs
def compare_page(request: Request, lineup: Lineup) -> HttpResponse:
    chosen = _candidate(request, lineup)
    everyone = [
        comparison(lineup, n, detailed=n == chosen, most=FOR_A_PAGE)
        for n in range(1, len(lineup.runs))
    ]
    found = everyone[chosen - 1]
    headlines = [
        {**each, **each["headline"], "run": run, "p_value": None}
        for each, run in zip(everyone, lineup.runs[1:], strict=True)
    ]
    scorings = [run.scoring for run in lineup.runs[:2]]
    facets = groupby(found["slices"], lambda line: line["by"])
    return _page(
        request,
        lineup,
        "compare",
        found=found,
        audit_drawn=bool(shared_audits([lineup.runs[0], lineup.runs[chosen]])),
        headline=display.in_words(found["headline"]),
        figures=display.plotted(display.figures_of(found)),
        candidates=display.plotted(headlines),
        facets=[(facet, display.plotted(list(lines))) for facet, lines in facets],
        usage=wording.usage_lines(found),
        aspects=wording.aspect_lines(found),
        metrics=wording.metric_lines(found),
        sampled=found["shared"] > FOR_A_PAGE and FOR_A_PAGE,
        columns=list(dict.fromkeys(name for s in scorings if s for name in offered_columns(s))),
    )


@of_chosen_runs
def changes_page(request: Request, lineup: Lineup) -> HttpResponse:
    chosen, lists = _candidate(request, lineup), {}
    for name, columns in exporting.lists_of(lineup, chosen).items():
        page = Paginator(columns.tolist(), 15).get_page(request.GET.get(name))
        lists[name] = {
            "name": name,
            "page": page,
            "lines": matrix.lines_of(lineup, list(page), [0, chosen]),
            "previous": page.has_previous() and _turned(request, name, page.number - 1),
            "next": page.has_next() and _turned(request, name, page.number + 1),
        }
    return _page(request, lineup, "changes", lists=lists)


def _turned(request: Request, name: str, number: int) -> str:
    """Each list has its own page in the address."""
    return urlencode({**dict(request.GET.lists()), name: number}, doseq=True)


@of_chosen_runs
def export_changes(request: Request, lineup: Lineup) -> HttpResponseBase:
    kind, format = request.GET.get("show", "regressions"), request.GET.get("format", "csv")
    if kind not in exporting.KINDS or format not in CONTENT_TYPES:
        raise Http404
    rows = exporting.changed_rows(lineup, _candidate(request, lineup), kind)
    content = list(stream_rows(rows, format, columns=exporting.COLUMNS))  # within the moment
    return download(content, name=f"{kind}.{format}", content_type=CONTENT_TYPES[format])


@of_chosen_runs
def matrix_page(request: Request, lineup: Lineup) -> HttpResponse:
    found = matrix.selections(lineup)
    show = request.GET["show"] if request.GET.get("show") in found else "all"
    page = page_of(request, found[show], total=len(found[show]))
    menu = [(name, label, len(found[name])) for name, label in matrix.SELECTIONS.items()]
    rows = matrix.matrix_rows(lineup, page.rows)
    return _page(request, lineup, "matrix", page=page, rows=rows, menu=menu, show=show)


@partial(of_chosen_runs, paired=False)
def leaderboard_page(request: Request, lineup: Lineup) -> HttpResponse:
    board, named = leaderboard(lineup), {run.name: run for run in lineup.runs}
    axis = Axis.around(*(line[end] for line in board["runs"] for end in ("low", "high")))
    lines = [{**r, "run": named[r["run"]], "range": axis.range_of(r)} for r in board["runs"]]
    plot = {"ticks": axis.ticks, "lines": lines}
    words = {"figure": wording.FIGURES[board["figure"]], "left_out": wording.left_out(board)}
    return _page(request, lineup, "leaderboard", board=board, plot=plot, **words)


@of_chosen_runs
def download_memo(request: Request, lineup: Lineup) -> HttpResponseBase:
    kind = "text/markdown; charset=utf-8"
    found = [comparison(lineup, n, most=FOR_A_PAGE) for n in range(1, len(lineup.runs))]
    return download([memo(lineup, found).encode()], name="comparison.md", content_type=kind)


@requires(Role.VIEWER)
@require_safe
def dataset_runs(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    runs = Run.ready.filter(dataset=dataset, archived=False).select_related(
        "dataset", "scoring__version"
    )
    newest_first = runs.order_by(Coalesce("date", TruncDate("created_at")).desc(), "-pk")
    page = page_of(request, newest_first, size=30)
    lines = lines_of(page.rows[::-1])
    context = {
        "dataset": dataset,
        "page": page,
        "lines": lines,
        "chart": history.chart_of(lines),
        "address": address_of(page.rows[::-1]),
    }
    return render(request, "review/comparing/dataset_runs.html", context)
