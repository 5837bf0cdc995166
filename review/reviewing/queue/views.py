"""The review screen. It loads once; `steps` answers all that is done on it."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role, User
from datasets.tasks.models import Task
from evaluation.runs.models import Run
from review.ledger.deciding.recording import LONGEST_NOTE
from review.ledger.decisions.models import Reason
from review.ledger.slices.selectors import Unprepared
from review.ledger.verdicts.models import Verdict
from review.ledger.verdicts.selectors import verdicts_for
from review.reviewing.cases.handles import handle_of, is_handle, result_pk_of
from review.reviewing.queue.actions import history_of
from review.reviewing.queue.guests import within_reach
from review.reviewing.queue.menus import menus_for
from review.reviewing.queue.scope import Scope
from review.reviewing.queue.slicing import slice_menus

SCREEN = {"reasons": Reason.choices, "longest_note": LONGEST_NOTE}


def scope_of(request: Request) -> Scope:
    if request.user.is_guest:
        return Scope(mine=True)
    scope = Scope.of(request.GET)
    if scope.resolving and not request.user.is_curator:
        raise PermissionDenied("This needs the curator role.")
    return scope


def check_reach(user: User, number: int) -> None:
    if not within_reach([result_pk_of(number)], of=user):
        raise Http404


def may_open(user: User, number: int) -> bool:
    """A reviewer meets a blind case only in the queue, which gives them its handle."""
    check_reach(user, number)
    if is_handle(number):
        return Verdict.objects.filter(pk=result_pk_of(number), run__scoring__isnull=False).exists()
    own = user.decisions.filter(result=number, run__scoring__isnull=False)
    return verdicts_for(user).filter(pk=number).exists() or own.exists()


@requires(Role.REVIEWER)
@require_safe
@never_cache
def screen(request: Request) -> HttpResponse:
    try:
        scope = scope_of(request)
    except Unprepared as error:
        return render(request, "review/audits/settling.html", {"why": error})
    if request.htmx:  # that page's poll
        return HttpResponseClientRefresh()
    if scope.run:
        get_object_or_404(Run.ready, pk=scope.run)
    return render(request, "review/queue/screen.html", SCREEN | {"scope": scope})


@requires(Role.REVIEWER)
@require_safe
@never_cache
def screen_of_one(request: Request, pk: int) -> HttpResponse:
    if not may_open(request.user, pk):
        raise Http404
    # A person's role is that in the dataset which the address names.
    dataset = Verdict.objects.values_list("run__dataset", flat=True).get(pk=result_pk_of(pk))
    context = {"only": pk, "query": "" if request.user.is_guest else f"?dataset={dataset}"}
    return render(request, "review/queue/screen.html", SCREEN | context)


@requires(Role.REVIEWER)
@require_safe
def filters(request: Request) -> HttpResponse:
    scope = scope_of(request)
    context: dict[str, Any] = {"scope": scope, "menus": menus_for(scope)}
    if scope.run:
        context |= slice_menus(get_object_or_404(Run.ready, pk=scope.run), request.GET)
    return render(request, "review/queue/_filters.html", context)


@requires(Role.REVIEWER)
@require_safe
def history(request: Request) -> HttpResponse:
    made = history_of(request.user).select_related("task", "result__verdict")[:50]
    lines = [
        (one, handle_of(one.result_id) if one.blind or one.result.verdict.blind else one.result_id)
        for one in made
    ]
    return render(request, "review/queue/_history.html", {"lines": lines})


@requires(Role.VIEWER)
@require_safe
def earlier_turns(request: Request, pk: int) -> HttpResponse:
    """A case comes with its chat as plain text. This renders it, for one who unfolds it."""
    task = get_object_or_404(Task, pk=pk)
    return render(request, "review/cases/_turns.html", {"chat": task.source.earlier_turns})
