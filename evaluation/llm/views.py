from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.forms import refusals_on
from evaluation.llm import endpoints, keys
from evaluation.llm.models import Endpoint
from evaluation.llm.probing import probe


class EndpointForm(forms.Form):
    name = forms.CharField(max_length=150, help_text="What curators choose it by.")
    base_url = forms.CharField(
        label="Base URL", max_length=500, help_text="Such as http://localhost:11434/v1."
    )
    key_variable = forms.CharField(
        label="Name of the key’s variable",
        required=False,
        help_text=f"Such as {keys.KEY_PREFIX}ACME. Empty where the server wants no key.",
    )


class TryForm(forms.Form):
    name = forms.CharField(required=False)


def _page(request: Request, form: EndpointForm) -> HttpResponse:
    lines = [
        (endpoint, keys.shown_url(endpoint), keys.has_key(endpoint), keys.lacks_key(endpoint))
        for endpoint in endpoints.endpoints_on_offer()
    ]
    return render(request, "evaluation/llm/endpoints.html", {"lines": lines, "form": form})


@requires(Role.ADMINISTRATOR)
@require_safe
def endpoint_list(request: Request) -> HttpResponse:
    return _page(request, EndpointForm())


@requires(Role.ADMINISTRATOR)
@require_POST
def add(request: Request) -> HttpResponse:
    typed = request.POST.copy()
    form = EndpointForm(typed)
    if form.is_valid():
        with refusals_on(form):
            endpoint = endpoints.add_endpoint(**form.cleaned_data, by=request.user)
            messages.success(request, f"{endpoint} is on offer.")
            return redirect("endpoints")
    if not typed.get("key_variable", "").startswith((keys.KEY_PREFIX, keys.OPENAI_KEY)):
        typed["key_variable"] = ""  # it may be the key itself
    return _page(request, form)


@requires(Role.ADMINISTRATOR)
@require_POST
def try_out(request: Request) -> HttpResponse:
    form = TryForm(request.POST)
    if not form.is_valid():
        raise UserError("That is no endpoint's name.")
    tried = probe(endpoints.find_endpoint(form.cleaned_data["name"]))
    getattr(messages, tried.level)(request, tried.message)
    return redirect("endpoints")


@requires(Role.ADMINISTRATOR)
@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=pk)
    endpoints.remove_endpoint(endpoint=endpoint, by=request.user)
    messages.success(request, f"{endpoint} is removed. Its runs are kept.")
    return redirect("endpoints")
