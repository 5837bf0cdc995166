"""No request is sent until a curator has seen what it will cost."""

from collections.abc import Mapping, Sequence

from django.http import HttpResponse
from django.shortcuts import render

from capbench_site.accounts.access import Request
from evaluation.llm.endpoints import find_endpoint
from evaluation.llm.forms import AskingForm
from evaluation.llm.questions import Estimate


def confirmation(
    request: Request,
    form: AskingForm,
    *,
    title: str,
    estimates: Sequence[Estimate],
    back: str,
    warning: str = "",
    more: Mapping[str, object] | None = None,
) -> HttpResponse:
    kept = {one.html_name: form.data[one.html_name] for one in form if one.html_name in form.data}
    context = {
        "title": title,
        "lines": [(one, find_endpoint(one.asking.endpoint)) for one in estimates],
        "has_work": any(one.cases for one in estimates),
        "kept": {**kept, **(more or {})},
        "back": back,
        "warning": warning,
    }
    return render(request, "evaluation/llm/confirm.html", context)
