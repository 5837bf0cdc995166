"""The review screen. It loads once; `steps` answers all that is done on it."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role, User
from evaluation.runs.models import Run
from review.ledger.decisions.deciding import LONGEST_NOTE
from review.ledger.decisions.models import Reason
from review.ledger.verdicts.selectors import verdicts_for
from review.reviewing.queue.history import history_of, undoable
from review.reviewing.queue.menus import menus_for
from review.reviewing.queue.scope import Scope

SCREEN = {"reasons": Reason.choices, "longest_note": LONGEST_NOTE}


def scope_of(request: Request) -> Scope:
    scope = Scope.of(request.GET)
    if scope.resolving and not request.user.is_curator:
        raise PermissionDenied("This needs the curator role.")
    return scope


def may_open(user: User, result_pk: int) -> bool:
    """A reviewer meets a blind case only in the queue, and afterwards in their history."""
    own = user.decisions.filter(result=result_pk, run__scoring__isnull=False)
    return verdicts_for(user).filter(pk=result_pk).exists() or own.exists()


@requires(Role.REVIEWER)
@require_safe
@never_cache
def screen(request: Request) -> HttpResponse:
    scope = scope_of(request)
    if scope.run:
        get_object_or_404(Run.ready, pk=scope.run)
    context = {"scope": scope, "undoable": " ".join(undoable(request.user))}
    return render(request, "review/queue/screen.html", SCREEN | context)


@requires(Role.REVIEWER)
@require_safe
@never_cache
def screen_of_one(request: Request, pk: int) -> HttpResponse:
    if not may_open(request.user, pk):
        raise Http404
    return render(request, "review/queue/screen.html", SCREEN | {"only": pk})


@requires(Role.REVIEWER)
@require_safe
def filters(request: Request) -> HttpResponse:
    scope = scope_of(request)
    context = {"scope": scope, "menus": menus_for(scope)}
    return render(request, "review/queue/_filters.html", context)


@requires(Role.REVIEWER)
@require_safe
def history(request: Request) -> HttpResponse:
    decisions = history_of(request.user).select_related("task", "result")[:50]
    return render(request, "review/queue/_history.html", {"decisions": decisions})
