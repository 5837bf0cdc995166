"""What is done on the review screen. Each answer brings further cases and the progress."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from capbench_site.web.forms import posted
from review.curation.proposals import proposing
from review.ledger.deciding.recording import Entry
from review.reviewing.cases.handles import result_pk_of
from review.reviewing.cases.showing import ShownCase, show_case
from review.reviewing.queue import actions, forms, leases
from review.reviewing.queue.guests import within_reach
from review.reviewing.queue.progress import progress_of, skipped_by
from review.reviewing.queue.serving import next_case, take, take_again
from review.reviewing.queue.turns import one_at_a_time
from review.reviewing.queue.views import check_reach, may_open, scope_of

Sent = dict[str, Any]
Action = Callable[[Request, Sent], int | None]  # gives a result to show at once


def step(form: type[forms.Step]) -> Callable[[Action], Callable[[Request], HttpResponse]]:
    def decorate(action: Action) -> Callable[[Request], HttpResponse]:
        @requires(Role.REVIEWER)
        @require_POST
        @one_at_a_time()
        @wraps(action)
        def view(request: Request) -> HttpResponse:
            sent = posted(form, request)
            # What waited in the browser must not go under the next name to sign in there.
            if sent["by"] not in (None, request.user.pk):
                return HttpResponse("Someone else is signed in.", "text/plain", 401)
            if sent["result"]:
                check_reach(request.user, sent["result"])
            return _reply(request, sent, first=action(request, sent))

        return view

    return decorate


def _reply(request: Request, sent: Sent, first: int | None) -> HttpResponse:
    try:
        user, scope, want = request.user, scope_of(request), sent["want"] or 0
    except UserError:  # such as a slice that a new version has emptied. What is done stays so.
        return HttpResponse('<div data-lost="" data-unaided=""></div>')
    numbers = {result_pk_of(number): str(number) for number in sent["holding"]}
    held = {case.pk: case for case in leases.still_held(numbers, by=user, queue=scope.queue)}
    holding = [*numbers, first] if first else [*numbers]
    cases: list[ShownCase] = []
    while len(cases) < want and (
        case := next_case(by=user, scope=scope, holding=holding, screen=sent["screen"])
    ):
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


@step(forms.Step)
def load(request: Request, sent: Sent) -> None:
    leases.renew(by=request.user, screen=sent["screen"])
    holding = within_reach([result_pk_of(number) for number in sent["holding"]], of=request.user)
    take_again(holding, by=request.user, scope=scope_of(request), screen=sent["screen"])


@step(forms.Ruled)
def decide(request: Request, sent: Sent) -> None:
    entry = Entry(sent["result"], **{f.name: sent[f.name] for f in fields(Entry) if f.name in sent})
    if sent["waited"]:
        actions.refuse_if_overtaken(entry=entry, by=request.user, waited=sent["waited"])
    seen = {name: sent[name] for name in ("resolve", "saw_score", "scorecard")}
    actions.submit(entry=entry, by=request.user, **seen)


@step(forms.Undo)
def undo(request: Request, sent: Sent) -> int | None:
    user, token = request.user, sent["token"]
    if sent["result"] and not user.decisions.filter(token=token).exists():
        result_pk = _take(user, sent)  # it never arrived
    else:
        result_pk = actions.take_back(token=token, by=user, screen=sent["screen"]).result_id
    return result_pk if sent["show"] else None


@step(forms.OnResult)
def skip(request: Request, sent: Sent) -> None:
    actions.skip(result_pk=sent["result"], by=request.user)


@step(forms.OnResult)
def unskip(request: Request, sent: Sent) -> int | None:
    actions.unskip(result_pk=sent["result"], by=request.user, screen=sent["screen"])
    return _take(request.user, sent) if sent["show"] else None


@step(forms.Step)
def bring_back(request: Request, sent: Sent) -> None:
    actions.bring_back_skipped(by=request.user)


@step(forms.OnResult)
def reopen(request: Request, sent: Sent) -> int:
    return _take(request.user, sent)


@step(forms.Words)
def propose(request: Request, sent: Sent) -> None:
    case = actions.case_or_refuse(sent["result"])
    said: Sent = {"kind": "accept_answer", "value": {"text": sent["text"]}, "source": "reviewer"}
    if proposing.propose(task=case.task, result=case.result, by=request.user, **said) is None:
        raise UserError(f"“{sent['text']}” is accepted already, or a curator has ruled on it.")


@requires(Role.REVIEWER)
@require_POST
def leave(request: Request) -> HttpResponse:
    leases.release(by=request.user, screen=posted(forms.Step, request)["screen"])
    return HttpResponse(status=204)


def _take(user: User, sent: Sent) -> int:
    if not may_open(user, number := sent["result"]):
        raise UserError(f"There is no result {number} that you can open.")
    take(result_pk=result_pk_of(number), by=user, screen=sent["screen"])
    return result_pk_of(number)
