import uuid

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.wording import counted
from capbench_site.web.downloads import download
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from datasets.writing import CONTENT_TYPES, stream_rows
from evaluation.runs.models import Run
from review.reviewing.matchups import forms, preferring, selectors, serving
from review.reviewing.matchups.drawing import draw_matchup
from review.reviewing.matchups.figures import Standing
from review.reviewing.matchups.models import Matchup


def _matchup(pk: int) -> Matchup:
    return get_object_or_404(selectors.all_matchups(), pk=pk)


@requires(Role.VIEWER)
@require_safe
def matchup_list(request: Request) -> HttpResponse:
    page = page_of(request, selectors.current_matchups(), size=20)
    lines = [(matchup, len(serving.waiting(matchup))) for matchup in page.rows]
    return render(request, "review/matchups/matchups.html", {"page": page, "lines": lines})


@requires(Role.VIEWER)
@require_safe
def matchup_page(request: Request, pk: int) -> HttpResponse:
    standing = Standing(matchup := _matchup(pk))
    found = standing.figures(matchup.second_id)
    context = {"matchup": matchup, "left": standing.left, "preference": found}
    return render(request, "review/matchups/matchup.html", context)


@requires(Role.CURATOR)
@require_POST
def draw(request: Request, pk: int) -> HttpResponse:
    given = posted(forms.DrawForm, request)
    runs = [get_object_or_404(Run.ready, pk=one) for one in (pk, given["other"])]
    matchup = draw_matchup(runs=runs, size=given["size"], seed=None, by=request.user)
    messages.success(request, f"Drew {matchup.size:,} of {counted(matchup.frame, 'task')}.")
    return redirect(matchup)


@requires(Role.REVIEWER)
@require_safe
@never_cache
def screen(request: Request, pk: int) -> HttpResponse:
    return _screen(request, _matchup(pk))


@requires(Role.REVIEWER)
@require_POST
def prefer(request: Request, pk: int) -> HttpResponse:
    matchup, given = _matchup(pk), posted(forms.PreferForm, request)
    preferring.prefer(matchup=matchup, pair_pk=given.pop("pair"), by=request.user, **given)
    return _screen(request, matchup, said=f"Saved: {given['choice'].replace('_', ' ')}.")


@requires(Role.REVIEWER)
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    matchup, wanted = _matchup(pk), posted(forms.UndoForm, request)["preference"]
    undone = preferring.undo(matchup=matchup, preference_pk=wanted, by=request.user)
    return _screen(request, matchup, said="Undone.", pair_pk=undone.pair_id)


def _screen(request: Request, matchup: Matchup, said: str = "", pair_pk: int = 0) -> HttpResponse:
    user, again = request.user, "again" in request.GET
    left = serving.waiting(matchup, user if again else None)
    context = {
        "matchup": matchup,
        "shown": serving.show(pair_pk, user) if pair_pk else serving.next_of(left, user),
        "left": len(left),
        "by_others": 0 if left else len(serving.waiting(matchup, user)),
        "last": preferring.last_of(matchup, user),
        "token": uuid.uuid4(),
        "query": "?again" if again else "",
        "said": said,
    }
    return render(request, f"review/matchups/{'_pair' if request.htmx else 'screen'}.html", context)


@requires(Role.CURATOR)
@require_safe
def export(request: Request, pk: int) -> StreamingHttpResponse:
    matchup = _matchup(pk)
    rows = [selectors.row_of(matchup, one) for one in selectors.preferences_of(matchup)]
    content = stream_rows(rows, "csv", columns=selectors.COLUMNS)
    return download(content, name=f"matchup-{pk}.csv", content_type=CONTENT_TYPES["csv"])
