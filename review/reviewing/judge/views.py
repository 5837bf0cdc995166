"""The pages of judges, their rubric and their trials."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.paging import page_of
from datasets.tasks.models import Dataset
from evaluation.llm.confirming import confirmation
from review.reviewing.judge import checks
from review.reviewing.judge.aspects import check_aspects
from review.reviewing.judge.examples import differing
from review.reviewing.judge.forms import RubricForm, TrialForm, TrialsForm
from review.reviewing.judge.jobs import start_judging
from review.reviewing.judge.models import Judge, Judgement, Prompt
from review.reviewing.judge.prompts import prompt_for, set_rubric
from review.reviewing.judge.showing import judges_in_sight, shown, with_keys
from review.reviewing.judge.trials import plan_trial, side_by_side

BAR = {"least_checks": checks.LEAST_CHECKS, "least_agreement": checks.LEAST_AGREEMENT}


@requires(Role.VIEWER)
@require_safe
def judge_list(request: Request) -> HttpResponse:
    return _judge_list(request)


def _judge_list(request: Request, **bound_forms: Any) -> HttpResponse:
    counts = Judgement.objects.filter(current=True).values_list("judge", "trial")
    asked = {(pk, trial): count for pk, trial, count in counts.annotate(Count("pk"))}
    newest = prompt_for(None)
    context: dict[str, Any] = {
        "lines": [
            (one, checks.check_of(one), asked.get((one.pk, False), 0), asked.get((one.pk, True), 0))
            for one in judges_in_sight()
        ],
        "newest": newest,
        "prompts": Prompt.objects.filter(dataset=None).select_related("by").order_by("-number"),
        "datasets": _datasets_and_prompts(),
    }
    if request.user.is_curator:
        context["form"] = TrialForm(initial={"against": judges_in_sight().first()})
        context["rubric_form"] = RubricForm(initial={"rubric": newest.rubric})
    return render(request, "review/judge/list.html", context | bound_forms | BAR)


def _datasets_and_prompts() -> list[tuple[Dataset, int | None]]:
    own = Prompt.objects.filter(retired=False).order_by("number").values_list("dataset", "number")
    numbers = dict(own)
    return [(one, numbers.get(one.pk)) for one in Dataset.published.order_by("name")]


@requires(Role.VIEWER)
@require_safe
def judge_page(request: Request, pk: int) -> HttpResponse:
    judge = get_object_or_404(judges_in_sight(), pk=pk)
    check, own = checks.check_of(judge), judge.judgements.filter(current=True)
    datasets = Dataset.objects.filter(pk__in=own.values("run__dataset"))
    cases = shown(differing(judge)).order_by("-sampled", "pk")
    page = page_of(request, cases, size=25, total=cases.count())
    context = {
        "judge": judge,
        "check": check,
        "datasets": [(one, checks.check_of(judge, one.pk)) for one in datasets.order_by("name")],
        "counts": own.aggregate(
            rulings=Count("pk", filter=Q(trial=False, failure="")),
            failures=Count("pk", filter=Q(trial=False, decision="")),
            tried=Count("pk", filter=Q(trial=True)),
        ),
        "aspects": [(one, check_aspects(own, one.pk)) for one in datasets.order_by("name")],
        "page": page,
        "rows": with_keys(page.rows),
        "of_datasets": dict.fromkeys(one.run.dataset for one in page.rows),
    }
    return render(request, "review/judge/judge.html", context | BAR)


@requires(Role.CURATOR)
@require_POST
def rubric(request: Request) -> HttpResponse:
    form = RubricForm(request.POST)
    if not form.is_valid():
        return _judge_list(request, rubric_form=form)
    prompt = set_rubric(rubric=form.cleaned_data["rubric"], by=request.user)
    messages.success(request, f"The rubric is prompt {prompt.number}, which new judging uses.")
    return redirect("judges")


@requires(Role.CURATOR)
@require_POST
def try_judge(request: Request) -> HttpResponse:
    form = TrialForm(request.POST)
    if not form.is_valid():
        return _judge_list(request, form=form)
    dataset, old = form.cleaned_data["dataset"], form.cleaned_data["against"]
    try:
        judgings = [new := form.judging(dataset, trial=True)]
        if old and (old.model, old.prompt) != (new.asking.model, new.prompt):
            as_before = replace(new.asking, model=old.model, endpoint=old.endpoint)
            judgings.append(replace(new, asking=as_before, prompt=old.prompt))
        plans, title = plan_trial(judgings, dataset), f"Trying {new.asking.model}"
    except UserError as error:
        form.add_error(None, str(error))
        return _judge_list(request, form=form)
    estimates = [planned.estimate for planned in plans]
    if not form.confirmed and any(estimate.cases for estimate in estimates):
        return confirmation(request, form, title=title, estimates=estimates, back=reverse("judges"))
    job = start_judging(plans, title=title, dataset_pk=dataset and dataset.pk, by=request.user)
    return redirect("job", job.pk)


@requires(Role.VIEWER)
@require_safe
def trials(request: Request) -> HttpResponse:
    tried = Judgement.objects.filter(trial=True).values("judge")
    on_offer = list(Judge.objects.filter(pk__in=tried).select_related("prompt").order_by("-pk"))
    form = TrialsForm(
        {
            **dict(zip(("one", "other"), request.GET.getlist("judge"), strict=False)),
            "dataset": request.GET.get("dataset"),
        }
    )
    if not form.is_valid():
        raise Http404
    chosen = [form.cleaned_data[name] for name in ("one", "other")]
    judges = list(dict.fromkeys(filter(None, chosen))) or on_offer[:2]
    context: dict[str, Any] = {
        "on_offer": on_offer,
        "chosen": [*judges, None, None][:2],
        "datasets": Dataset.published.order_by("name"),
        "dataset": form.cleaned_data["dataset"],
    }
    if judges:
        table = side_by_side(judges, context["dataset"])
        page = page_of(request, table.differing, size=25, total=len(table.differing))
        listed = Judgement.objects.filter(pk__in=[pk for row in page.rows for pk in row])
        found = {one.pk: (one, key) for one, key in with_keys(shown(listed))}
        rows = [[found[pk] for pk in row] for row in page.rows if found.keys() >= set(row)]
        context |= {"table": table, "page": page, "rows": rows}
    return render(request, "review/judge/trials.html", context)
