from typing import Any

from django import forms
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.jobs.models import Job
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.browsing.waiting import job_about
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import tasks_in, version_of
from evaluation.runs.models import Run
from review.curation.proposals.models import Proposal
from review.curation.proposals.proposing import propose_many
from review.curation.suspects.gathering import suggestion_for
from review.curation.suspects.models import SuspectRanking
from review.curation.suspects.ranking import basis_of, ranking_of

AT_ONCE = 5000  # tasks and results, up to which a page does not wait for the worker
SIGNS = {
    "agreement": "Runs agree against the key",
    "all_fail": "Every run fails",
    "scattered": "Runs disagree",
    "near_miss": "Near misses",
    "overturned": "Metric overturned",
    "bad_task": "Called a bad task",
    "lint": "Lint",
}


class SuspectForm(forms.Form):
    task = forms.IntegerField()


@requires(Role.CURATOR)
@require_safe
def suspects_page(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    ranking, job = _ranking(dataset)
    every = ranking.suspects if ranking else []
    sign = request.GET.get("sign", "")
    found = [suspect for suspect in every if not sign or sign in suspect["signs"]]
    page = page_of(request, found, total=len(found))
    counts = {name: sum(name in suspect["signs"] for suspect in every) for name in SIGNS}
    context = {
        "dataset": dataset,
        "ranking": ranking,
        "job": job,
        "runs": Run.ready.filter(dataset=dataset).count(),
        "page": page,
        "lines": _lines(dataset, page.rows),
        "sign": sign,
        "signs": [(name, SIGNS[name], count) for name, count in counts.items() if count],
    }
    return render(request, "review/suspects/suspects.html", context)


def _ranking(dataset: Dataset) -> tuple[SuspectRanking | None, Job | None]:
    """For a large dataset: the last ranking, and the job that is bringing it up to date."""
    stored, basis = SuspectRanking.objects.filter(dataset=dataset).first(), basis_of(dataset)
    if stored and stored.basis == basis:
        return stored, None
    results = Run.ready.filter(dataset=dataset).aggregate(n=Sum("result_count", default=0))["n"]
    if results + version_of(dataset).task_count <= AT_ONCE:
        return ranking_of(dataset), None
    return stored, job_about("rank_suspects", dataset_pk=dataset.pk)


def _lines(dataset: Dataset, suspects: list[dict[str, Any]]) -> list[dict[str, Any]]:
    task_pks = [suspect["task_pk"] for suspect in suspects]
    questions = dict(tasks_in(dataset).filter(pk__in=task_pks).values_list("pk", "input_text"))
    made = Proposal.objects.filter(task__in=task_pks).select_related("change").order_by("pk")
    latest = {proposal.task_id: proposal for proposal in made}
    return [
        {**s, "question": questions[s["task_pk"]], "made": latest.get(s["task_pk"])}
        for s in suspects
    ]


@requires(Role.CURATOR)
@require_POST
def propose_one(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    stored = SuspectRanking.objects.filter(dataset=dataset).first()
    wanted = posted(SuspectForm, request)["task"]
    found = [s for s in (stored.suspects if stored else ()) if s["task_pk"] == wanted]
    if not found:
        raise UserError("That task is no longer a suspect.")
    propose_many(dataset=dataset, suggestions=[suggestion_for(found[0])], by=request.user)
    if not request.htmx:
        return redirect("dataset-suspects", dataset.pk)
    context = {"dataset": dataset, "line": _lines(dataset, found)[0]}
    return render(request, "review/suspects/_proposal.html", context)
