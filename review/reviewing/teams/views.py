from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from review.ledger.policies.reviews import policy_of
from review.ledger.verdicts.models import Queue, Tally
from review.ledger.verdicts.selectors import count
from review.reviewing.queue import assignments
from review.reviewing.queue.models import Assignment
from review.reviewing.queue.progress import progress_of
from review.reviewing.queue.scope import Scope
from review.reviewing.teams.agreement import agreement_in
from review.reviewing.teams.forms import AssignForm, PolicyForm
from review.reviewing.teams.policy import set_policy
from review.reviewing.teams.workloads import work_on


def _team_page(request: Request, run: Run, **forms: PolicyForm | AssignForm) -> HttpResponse:
    waiting = Tally.objects.filter(run=run, queue=Queue.OPEN)
    context = {
        # Not the queue's own count, which takes in the blind cases of an audit's other runs.
        "waiting": count(waiting),
        "blind": count(waiting.filter(blind=True)),
        "run": run,
        "progress": progress_of(Scope(run=run.pk)),
        "policy": policy_of(run),
        "work": work_on(run),
        "agreement": agreement_in(run),
        "assignments": run.assignments.prefetch_related("people").order_by("-pk"),
        "policy_form": PolicyForm(run),
        "assign_form": AssignForm(run),
    }
    return render(request, "review/teams/team.html", context | forms)


@requires(Role.VIEWER)
@require_safe
def team(request: Request, pk: int) -> HttpResponse:
    return _team_page(request, run_or_404(pk))


@requires(Role.CURATOR)
@require_POST
def change_policy(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    form = PolicyForm(run, request.POST)
    if not form.is_valid():
        return _team_page(request, run, policy_form=form)
    reviews, percent = form.cleaned_data["reviews"], form.cleaned_data["percent"]
    set_policy(run=run, reviews=reviews, share=percent / 100, by=request.user)
    messages.success(request, "Saved. The queue follows in a moment.")
    return redirect("run-team", run.pk)


@requires(Role.CURATOR)
@require_POST
def assign(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    form = AssignForm(run, request.POST)
    if not form.is_valid():
        return _team_page(request, run, assign_form=form)
    assignments.assign(run=run, **form.cleaned_data, by=request.user)
    return redirect("run-team", run.pk)


@requires(Role.CURATOR)
@require_POST
def unassign(request: Request, pk: int) -> HttpResponse:
    assignment = get_object_or_404(Assignment, pk=pk)
    assignments.unassign(assignment=assignment, by=request.user)
    return redirect("run-team", assignment.run_id)
