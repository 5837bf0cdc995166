"""A run's Judge tab."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core import wording
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from evaluation.llm.confirming import confirmation
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from review.ledger.policies.judges import policy_of
from review.ledger.verdicts.models import BY_PEOPLE
from review.reviewing.judge.cases import plan, waiting
from review.reviewing.judge.checks import check_of
from review.reviewing.judge.counts import KINDS, counted, judge_counts
from review.reviewing.judge.drawing import draw_more, drawable
from review.reviewing.judge.forms import ChecksForm, JudgeForm, PolicyForm
from review.reviewing.judge.jobs import start_judging
from review.reviewing.judge.kinship import self_judging_warning
from review.reviewing.judge.models import Judge
from review.reviewing.judge.policies import set_policy
from review.reviewing.judge.prompts import prompt_for
from review.reviewing.judge.showing import shown, with_keys


@requires(Role.VIEWER)
@require_safe
def tab(request: Request, pk: int) -> HttpResponse:
    return _tab(request, run_or_404(pk))


def _tab(request: Request, run: Run, **bound_forms: Any) -> HttpResponse:
    kind = request.GET.get("show", "")
    kind = kind if kind in KINDS else "judged"
    visible, policy = shown(counted(run)), policy_of(run)
    listed = visible.filter(KINDS[kind]).order_by("pk")
    page = page_of(request, listed, size=25, total=listed.count())
    counts = judge_counts(run)
    if not request.user.is_curator:  # the totals, less the listed cases, would tell of blind ones
        counts |= {name: visible.filter(KINDS[name]).count() for name in ("rescued", "overturned")}
    context = {
        "run": run,
        "counts": counts,
        "kind": kind,
        "by_people": BY_PEOPLE,
        "page": page,
        "rows": with_keys(page.rows),
        "blind": counted(run).filter(result__verdict__blind=True).count(),
        "judges": _judges(run),
        "policy": policy,
        "prompt": prompt_for(run.dataset),
        "warning": self_judging_warning(run),
    }
    if request.user.is_curator:
        context |= {
            "form": JudgeForm(dataset=run.dataset, last=_last_asked(run)),
            "policy_form": PolicyForm(initial=vars(policy)),
        }
    return render(request, "review/judge/run.html", context | bound_forms)


def _last_asked(run: Run) -> Judge | None:
    """So that the form goes on with this run's judge, and not with one that was only tried."""
    last = run.judgements.filter(trial=False).select_related("judge").order_by("pk").last()
    return last.judge if last else None


def _judges(run: Run) -> list[dict[str, Any]]:
    tokens = Sum("prompt_tokens", default=0) + Sum("completion_tokens", default=0)
    own = run.judgements.filter(trial=False)
    paid = dict(own.filter(reused=False).values_list("judge_id").annotate(tokens=tokens))
    asked = dict(own.filter(current=True).values_list("judge_id").annotate(Count("pk")))
    return [
        {
            "judge": judge,
            "asked": asked[judge.pk],
            "tokens": paid.get(judge.pk, 0),
            "check": check_of(judge, run.dataset_id),
            "drawable": drawable(run, judge).count,
        }
        for judge in Judge.objects.filter(pk__in=asked).select_related("prompt").order_by("-pk")
    ]


@requires(Role.CURATOR)
@require_POST
def ask(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    form = JudgeForm(request.POST, dataset=run.dataset)
    if not form.is_valid():
        return _tab(request, run, form=form)
    judging = form.judging(run.dataset)
    planned = plan(judging, waiting(judging, run, everything=form.cleaned_data["everything"]))
    title = f"Judging {run.name}"
    if not form.confirmed:
        return confirmation(
            request,
            form,
            title=title,
            estimates=[planned.estimate],
            back=reverse("run-judge", args=[pk]),
            warning=self_judging_warning(run, judging.asking.model),
        )
    job = start_judging([planned], title=title, run_pk=run.pk, by=request.user)
    return redirect("job", job.pk)


@requires(Role.CURATOR)
@require_POST
def policy(request: Request, pk: int) -> HttpResponse:
    run, form = run_or_404(pk), PolicyForm(request.POST)
    if not form.is_valid():
        return _tab(request, run, policy_form=form)
    set_policy(run=run, **form.cleaned_data, by=request.user)
    messages.success(request, "The policy is saved. Verdicts follow in a moment.")
    return redirect("run-judge", pk)


@requires(Role.CURATOR)
@require_POST
def more_checks(request: Request, pk: int) -> HttpResponse:
    drawn = draw_more(run=run_or_404(pk), **posted(ChecksForm, request), by=request.user)
    messages.success(request, f"{wording.counted(drawn, 'more check')} at the front of the queue.")
    return redirect("run-judge", pk)
