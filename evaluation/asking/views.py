"""Setting up a model's run: the form, the pre-flight check, the start."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.downloads import download
from capbench_site.web.forms import refusals_on
from datasets.tasks.models import Dataset
from datasets.writing import CONTENT_TYPES, stream_rows
from evaluation.asking.candidates import find_candidate, forget_candidate, save_candidate
from evaluation.asking.forms import AskForm, initial_from
from evaluation.asking.models import SavedCandidate
from evaluation.asking.preflight import Preflight, scope_of
from evaluation.asking.questions import batch_input, batch_note
from evaluation.asking.running import asked_runs, start_runs
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.keys import shown_url
from evaluation.llm.probing import probe
from evaluation.scores.scorers import new_config

UNFINISHED_SHOWN = 20


def _page(request: Request, form: AskForm) -> HttpResponse:
    runs = asked_runs().select_related("dataset").order_by("-pk")
    unfinished = runs.filter(scoring=None)[:UNFINISHED_SHOWN]
    context = {
        "form": form,
        "has_datasets": Dataset.published.exists(),
        "candidates": SavedCandidate.objects.all(),
        "unfinished": [(run, run.results.count()) for run in unfinished],
        "with_failures": runs.filter(scoring__isnull=False, origin__failed__gt=0)[:5],
    }
    return render(request, "evaluation/asking/ask.html", context)


@requires(Role.CURATOR)
@require_safe
def ask_page(request: Request) -> HttpResponse:
    initial: dict[str, Any] = {n: request.GET[n] for n in ("dataset", "size") if n in request.GET}
    if name := request.GET.get("candidate"):
        initial |= initial_from(find_candidate(name))
    return _page(request, AskForm(initial=initial))


def _once_checked(
    view: Callable[[Request, AskForm, list[Preflight]], HttpResponseBase],
) -> Callable[[Request], HttpResponseBase]:
    """Any refusal leads back to the form, with all that was typed."""

    @wraps(view)
    def checking(request: Request) -> HttpResponseBase:
        form = AskForm(request.POST)
        if form.is_valid() and not form.pressed("change"):
            with refusals_on(form):
                return view(request, form, form.preflights())
        return _page(request, form)

    return requires(Role.CURATOR)(require_POST(checking))


@_once_checked
def check(request: Request, form: AskForm, checks: list[Preflight]) -> HttpResponse:
    checked = checks[0]
    if name := form.cleaned_data["save_as"]:
        save_candidate(name=name, candidate=checked.candidate, by=request.user)
    endpoint = find_endpoint(checked.candidate.endpoint)
    context = {
        "form": form,
        "checked": checked,
        "total": scope_of(checks),
        "plan": checked.plan.as_json(),
        "sources": checked.plan.counts("source").items(),
        "categories": list(checked.plan.counts("category").items()),
        "parameters": checked.candidate.parameters.items(),
        "address": shown_url(endpoint),
        "batch_note": batch_note(checked.candidate),
        "tried": probe(endpoint, checked.candidate.model),
    }
    return render(request, "evaluation/asking/preflight.html", context)


@_once_checked
def start(request: Request, form: AskForm, checks: list[Preflight]) -> HttpResponse:
    if form.cleaned_data["fingerprint"] != checks[0].fingerprint:
        raise UserError("The dataset has changed since the check. Check it again.")
    job = start_runs(
        checks=checks[:1] if form.pressed("trial") else checks,
        config=new_config(profile=form.cleaned_data["profile"]),
        concurrency=form.cleaned_data["concurrency"],
        limit=1 if form.pressed("trial") else None,
        by=request.user,
    )
    return redirect("job", job.pk)


@_once_checked
def batch(request: Request, form: AskForm, checks: list[Preflight]) -> HttpResponseBase:
    checked = checks[0]
    lines = stream_rows(batch_input(checked.plan, checked.candidate), "jsonl")
    return download(lines, name=f"{checked.name}-batch.jsonl", content_type=CONTENT_TYPES["jsonl"])


@requires(Role.CURATOR)
@require_POST
def forget(request: Request, pk: int) -> HttpResponse:
    forget_candidate(saved=get_object_or_404(SavedCandidate, pk=pk), by=request.user)
    return redirect("run-model")
