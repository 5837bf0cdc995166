"""Pages of figures are of one moment. While a change is half applied, they show its progress."""

from collections.abc import Callable, Sequence

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from evaluation.runs.models import Run
from review.ledger.slices.selectors import Unprepared
from review.ledger.verdicts.moments import Unsettled, one_moment_of

PATIENCE = 2.0  # seconds


def when_settled(
    request: HttpRequest,
    runs: Sequence[Run],
    page: Callable[[], HttpResponseBase],
    first: Callable[[], object] = lambda: None,
) -> HttpResponseBase:
    """`first` comes before the moment, and may write."""
    try:
        first()
        with one_moment_of(runs, patience=PATIENCE):
            response = page()
    except (Unsettled, Unprepared) as error:
        return render(request, "review/audits/settling.html", {"runs": runs, "why": error})
    if request.headers.get("HX-Target") == "settling":
        return HttpResponseClientRefresh()
    return response
