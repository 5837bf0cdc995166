"""A dataset's own rubric, and its examples."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.web.forms import posted
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Dataset
from review.reviewing.judge.examples import add_examples
from review.reviewing.judge.forms import DatasetRubricForm, ExamplesForm, TrialForm
from review.reviewing.judge.models import Judge, Prompt
from review.reviewing.judge.prompts import prompt_for, set_rubric, use_servers_rubric


@requires(Role.VIEWER)
@require_safe
def page(request: Request, pk: int) -> HttpResponse:
    return _page(request, dataset_or_404(pk))


def _page(request: Request, dataset: Dataset, **bound_forms: Any) -> HttpResponse:
    prompt = prompt_for(dataset)
    examples = prompt.examples.select_related("result__task", "result__verdict").order_by("pk")
    context: dict[str, Any] = {
        "dataset": dataset,
        "prompt": prompt,
        "examples": examples,
        "prompts": Prompt.objects.filter(dataset=dataset).select_related("by").order_by("-number"),
    }
    if request.user.is_curator:
        asked = Judge.objects.filter(judgements__run__dataset=dataset).order_by("judgements")
        old = asked.exclude(prompt=prompt).last()
        initial = {"dataset": dataset, "against": old}
        context["form"] = TrialForm(dataset=dataset, last=old, initial=initial)
        context["rubric_form"] = DatasetRubricForm(in_use=prompt)
    return render(request, "review/judge/rubric.html", context | bound_forms)


@requires(Role.CURATOR)
@require_POST
def save(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    form = DatasetRubricForm(request.POST, in_use=prompt_for(dataset))
    if not form.is_valid():
        return _page(request, dataset, rubric_form=form)
    given = {name: form.cleaned_data[name] for name in ("rubric", "examples")}
    prompt = set_rubric(dataset=dataset, **given, by=request.user)
    messages.success(request, f"New judging of {dataset.name} uses prompt {prompt.number}.")
    return redirect("dataset-rubric", pk)


@requires(Role.CURATOR)
@require_POST
def use_default(request: Request, pk: int) -> HttpResponse:
    use_servers_rubric(dataset=(dataset := dataset_or_404(pk)), by=request.user)
    messages.success(request, f"New judging of {dataset.name} uses the server’s rubric.")
    return redirect("dataset-rubric", pk)


@requires(Role.CURATOR)
@require_POST
def examples(request: Request, pk: int) -> HttpResponse:
    dataset, chosen = dataset_or_404(pk), posted(ExamplesForm, request)["result"]
    prompt = add_examples(dataset=dataset, verdicts=chosen, by=request.user)
    messages.success(request, f"The examples are in prompt {prompt.number}. Try it on other cases.")
    return redirect("dataset-rubric", pk)
