"""A matchup's page for judges."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from evaluation.llm.confirming import confirmation
from evaluation.llm.forms import AskingForm
from review.reviewing.judge.jobs import start_pairs, title_for
from review.reviewing.judge.kinship import self_judging_warning
from review.reviewing.judge.pair_figures import judges_of
from review.reviewing.judge.pairs import plan_pairs
from review.reviewing.matchups.figures import Standing
from review.reviewing.matchups.models import Matchup
from review.reviewing.matchups.selectors import all_matchups

SHOWN = 25


@requires(Role.VIEWER)
@require_safe
def page(request: Request, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(all_matchups(), pk=pk), AskingForm())


def _page(request: Request, matchup: Matchup, form: AskingForm) -> HttpResponse:
    standing = Standing(matchup)
    judges = judges_of(standing)
    form.initial["model"] = min(judges, default="")
    form.fields["limit"].label = "Most pairs"
    context = {
        "matchup": matchup,
        "people": standing.figures(matchup.second_id),
        "lines": [
            (one.figures(matchup.second_id), one.differing[:SHOWN], len(one.differing))
            for one in judges.values()
        ],
        "form": form,
    }
    return render(request, "review/judge/matchup.html", context)


@requires(Role.CURATOR)
@require_POST
def ask(request: Request, pk: int) -> HttpResponse:
    matchup, form = get_object_or_404(all_matchups(), pk=pk), AskingForm(request.POST)
    if not form.is_valid():
        return _page(request, matchup, form)
    asking, runs = form.asking(), (matchup.first, matchup.second)
    estimate, pair_pks = plan_pairs(matchup, asking)
    title = title_for(matchup)
    if not form.confirmed:
        warning = max(self_judging_warning(run, asking.model) for run in runs)
        back = reverse("matchup-judge", args=[pk])
        return confirmation(
            request, form, title=title, estimates=[estimate], back=back, warning=warning
        )
    job = start_pairs(matchup=matchup, asking=asking, pair_pks=pair_pks, by=request.user)
    return redirect("job", job.pk)
