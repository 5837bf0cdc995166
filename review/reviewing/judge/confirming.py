"""No request is sent until a curator has seen what it will cost."""

from collections.abc import Mapping, Sequence

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from capbench_site.accounts.access import Request
from evaluation.llm.endpoints import find_endpoint
from review.reviewing.judge.questions import Estimate


def confirmed(request: Request) -> bool:
    return "confirmed" in request.POST


def confirmation(
    request: Request,
    form: forms.Form,
    *,
    title: str,
    estimates: Sequence[Estimate],
    back: str,
    warning: str = "",
    more: Mapping[str, object] | None = None,
) -> HttpResponse:
    names = [form.add_prefix(name) for name in form.fields]
    kept = {name: request.POST[name] for name in names if name in request.POST}
    context = {
        "title": title,
        "lines": [(one, find_endpoint(one.asking.endpoint)) for one in estimates],
        "has_work": any(one.cases for one in estimates),
        "kept": {**kept, **(more or {})},
        "back": back,
        "warning": warning,
    }
    return render(request, "review/judge/confirm.html", context)
