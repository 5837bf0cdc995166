"""What is done on the review screen. Each answer brings further cases and the progress."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from review.curation.proposals import proposing
from review.reviewing.cases.showing import show_case
from review.reviewing.queue import actions, forms, leases
from review.reviewing.queue.progress import progress_of, skipped_by
from review.reviewing.queue.serving import next_case, take, take_again
from review.reviewing.queue.turns import one_at_a_time
from review.reviewing.queue.views import may_open, scope_of

Action = Callable[[Request, str], int | None]  # given the screen; gives a result to show at once


def step(action: Action) -> Callable[[Request], HttpResponse]:
    @requires(Role.REVIEWER)
    @require_POST
    @one_at_a_time()
    @wraps(action)
    def view(request: Request) -> HttpResponse:
        user, scope, sent = request.user, scope_of(request), forms.Step(request.POST).read()
        # A decision that waited in the browser must not go under the next name to sign in there.
        if sent["by"] not in (None, user.pk):
            return HttpResponse("Someone else is signed in.", status=401, content_type="text/plain")
        screen, holding, want = sent["screen"], sent["holding"], sent["want"] or 0
        first = action(request, screen)
        held = leases.still_held(holding, by=user, queue=scope.queue)
        lost = set(holding) - {case.pk for case in held}
        holding += [first] if first else []
        cases = []
        for _ in range(want):
            case = next_case(by=user, scope=scope, holding=holding, screen=screen)
            if case is None:
                break
            holding.append(case.pk)
            cases.append(show_case(case.pk, to=user, resolve=scope.resolving))
        drained = len(cases) < want
        context = {
            "first": first and show_case(first, to=user),
            "cases": cases,
            "scope": scope,
            "progress": progress_of(scope),
            "lost": [str(pk) for pk in sorted(lost)],
            "now_blind": [str(case.pk) for case in held if case.blind],
            "drained": drained,
            "skipped": skipped_by(user, scope) if drained else 0,
        }
        return render(request, "review/queue/_step.html", context)

    return view


@step
def load(request: Request, screen: str) -> None:
    leases.renew(by=request.user, screen=screen)
    holding = forms.Step(request.POST).read()["holding"]
    take_again(holding, by=request.user, scope=scope_of(request), screen=screen)


@step
def decide(request: Request, screen: str) -> None:
    form = forms.Ruled(request.POST)
    actions.submit(entry=form.entry(), by=request.user, resolve=form.cleaned_data["resolve"])


@step
def undo(request: Request, screen: str) -> int | None:
    sent = forms.Undo(request.POST).read()
    undone = actions.take_back(token=sent["token"], by=request.user, screen=screen)
    return undone.result_id if sent["show"] else None


@step
def skip(request: Request, screen: str) -> None:
    actions.skip(result_pk=_result(request), by=request.user)


@step
def unskip(request: Request, screen: str) -> None:
    actions.unskip(result_pk=_result(request), by=request.user, screen=screen)


@step
def bring_back(request: Request, screen: str) -> None:
    actions.bring_back_skipped(by=request.user)


@step
def reopen(request: Request, screen: str) -> int:
    result_pk = _result(request)
    if not may_open(request.user, result_pk):
        raise UserError(f"There is no result {result_pk} that you can open.")
    take(result_pk=result_pk, by=request.user, screen=screen)
    return result_pk


@step
def propose(request: Request, screen: str) -> None:
    sent = forms.Words(request.POST).read()
    case = actions.case_or_refuse(sent["result"])
    proposal = proposing.propose(
        task=case.task,
        kind="accept_answer",
        value={"text": sent["text"]},
        source="reviewer",
        by=request.user,
        result=case.result,
    )
    if proposal is None:
        raise UserError(f"“{sent['text']}” is accepted already, or a curator has ruled on it.")


@requires(Role.REVIEWER)
@require_POST
def leave(request: Request) -> HttpResponse:
    leases.release(by=request.user, screen=forms.Step(request.POST).read()["screen"])
    return HttpResponse(status=204)


def _result(request: Request) -> int:
    return int(forms.OnResult(request.POST).read()["result"])
