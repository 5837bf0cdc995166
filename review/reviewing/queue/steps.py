"""What is done on the review screen. Each answer brings further cases and the progress."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from review.curation.proposals import proposing
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.cases.showing import show_case
from review.reviewing.queue import actions, forms, leases
from review.reviewing.queue.guests import within_reach
from review.reviewing.queue.progress import progress_of, skipped_by
from review.reviewing.queue.serving import next_case, take, take_again
from review.reviewing.queue.turns import one_at_a_time
from review.reviewing.queue.views import check_reach, may_open, scope_of

Action = Callable[[Request, str], int | None]  # given the screen; gives a result to show at once


def step(action: Action) -> Callable[[Request], HttpResponse]:
    @requires(Role.REVIEWER)
    @require_POST
    @one_at_a_time()
    @wraps(action)
    def view(request: Request) -> HttpResponse:
        user, sent = request.user, forms.Step(request.POST).read()
        # A decision that waited in the browser must not go under the next name to sign in there.
        if sent["by"] not in (None, user.pk):
            return HttpResponse("Someone else is signed in.", status=401, content_type="text/plain")
        screen, want = sent["screen"], sent["want"] or 0
        numbers = {result_pk_of(number): str(number) for number in sent["holding"]}
        if sent["result"]:
            check_reach(user, sent["result"])
        first = action(request, screen)
        try:
            scope = scope_of(request)
        except UserError:  # such as a slice that a new version has emptied. What is done stays so.
            return HttpResponse('<div data-lost="" data-unaided=""></div>')
        held = {case.pk: case for case in leases.still_held(numbers, by=user, queue=scope.queue)}
        holding = [*numbers, first] if first else [*numbers]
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
            "progress": progress_of(scope, user),
            "lost": [number for pk, number in numbers.items() if pk not in held],
            "now_blind": [numbers[pk] for pk, case in held.items() if case.blind],
            "drained": drained,
            "skipped": skipped_by(user, scope) if drained else 0,
        }
        return render(request, "review/queue/_step.html", context)

    return view


@step
def load(request: Request, screen: str) -> None:
    leases.renew(by=request.user, screen=screen)
    holding = [result_pk_of(number) for number in forms.Step(request.POST).read()["holding"]]
    take_again(
        within_reach(holding, of=request.user),
        by=request.user,
        scope=scope_of(request),
        screen=screen,
    )


@step
def decide(request: Request, screen: str) -> None:
    form = forms.Ruled(request.POST)
    entry = form.entry()
    if waited := form.cleaned_data["waited"]:
        actions.refuse_if_overtaken(entry=entry, by=request.user, waited=timedelta(seconds=waited))
    seen = {name: form.cleaned_data[name] for name in ("resolve", "saw_score", "scorecard")}
    actions.submit(entry=entry, by=request.user, **seen)


@step
def undo(request: Request, screen: str) -> int | None:
    sent = forms.Undo(request.POST).read()
    if sent["result"] and not request.user.decisions.filter(token=sent["token"]).exists():
        result_pk = _take(request, sent["result"], screen)  # it never arrived
    else:
        result_pk = actions.take_back(token=sent["token"], by=request.user, screen=screen).result_id
    return result_pk if sent["show"] else None


@step
def skip(request: Request, screen: str) -> None:
    actions.skip(result_pk=_result(request), by=request.user)


@step
def unskip(request: Request, screen: str) -> int | None:
    sent = forms.Unskip(request.POST).read()
    actions.unskip(result_pk=sent["result"], by=request.user, screen=screen)
    return _take(request, sent["result"], screen) if sent["show"] else None


@step
def bring_back(request: Request, screen: str) -> None:
    actions.bring_back_skipped(by=request.user)


@step
def reopen(request: Request, screen: str) -> int:
    return _take(request, _result(request), screen)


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


def _take(request: Request, number: int, screen: str) -> int:
    if not may_open(request.user, number):
        raise UserError(f"There is no result {number} that you can open.")
    take(result_pk=result_pk_of(number), by=request.user, screen=screen)
    return result_pk_of(number)


def _result(request: Request) -> int:
    return int(forms.OnResult(request.POST).read()["result"])
