"""One run's calls: how far they are, going on with them, and the checkpoint."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Avg, Count, Sum
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.trail import chain
from capbench_site.web.downloads import download
from datasets.writing import CONTENT_TYPES, stream_rows
from evaluation.asking.checkpoints import checkpoint_rows
from evaluation.asking.running import asked_runs, discard_run, open_job, start_asking
from evaluation.runs.models import Run

SHOWN = 10


@requires(Role.CURATOR)
@require_safe
def asked_run(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(asked_runs(), pk=pk)
    results = run.results.select_related("task").order_by("position")
    usage = run.results.aggregate(
        asked=Count("pk"),
        prompt=Sum("prompt_tokens"),
        completion=Sum("completion_tokens"),
        latency=Avg("latency_ms"),
    )
    context = {
        "run": run,
        "candidate": run.origin["candidate"],
        "parameters": run.origin["candidate"]["parameters"].items(),
        "plan": run.origin["plan"],
        "usage": usage,
        "statuses": dict(run.results.values_list("status").annotate(Count("pk"))),
        "job": open_job(run),
        # A finished run's answers are shown where blind cases are kept blind.
        "replies": (results.filter(status="failed") if run.scoring_id else results)[:SHOWN],
    }
    return render(request, "evaluation/asking/run.html", context)


@requires(Role.CURATOR)
@require_POST
def resume(request: Request, pk: int) -> HttpResponse:
    job = start_asking(run=get_object_or_404(asked_runs(), pk=pk), by=request.user)
    return redirect("job", job.pk)


@requires(Role.CURATOR)
@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(asked_runs(), pk=pk)
    discard_run(run=run, by=request.user)
    messages.success(request, f"{run.name} is discarded.")
    return redirect("run-model")


@requires(Role.ADMINISTRATOR)
@require_GET
def checkpoint(request: Request, pk: int) -> StreamingHttpResponse:
    run = get_object_or_404(Run, pk=pk)
    with transaction.atomic():
        chain.record(request.user, "run.exported", run, format="checkpoint")
    lines = stream_rows(checkpoint_rows(run), "jsonl")
    return download(lines, name=f"{run.name}-checkpoint.jsonl", content_type=CONTENT_TYPES["jsonl"])
