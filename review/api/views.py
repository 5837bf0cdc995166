"""The pages about the API, and what lies under its root without being an operation."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from capbench_site.accounts.access import Request, public, requires
from capbench_site.accounts.models import Role
from datasets.tasks.models import Dataset
from review.api import tokens
from review.api.errors import failure
from review.api.forms import TokenForm
from review.api.models import Token


@requires(Role.VIEWER)
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def tokens_page(request: Request) -> HttpResponse:
    """The secret is in this reply alone: a redirect would have to store it."""
    user, secret = request.user, ""
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        _, secret = tokens.issue(person=user, **form.cleaned_data, by=user)
        form = TokenForm()
    live = tokens.live_tokens()
    names = dict(Dataset.published.values_list("pk", "name"))
    listed = [
        (token, [names[pk] for pk in token.datasets or () if pk in names])
        for token in (live if user.is_administrator else live.filter(person=user))
    ]
    context = {"tokens": listed, "secret": secret, "form": form}
    return render(request, "review/api/tokens.html", context, status=400 if form.errors else 200)


@requires(Role.VIEWER)
@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    user = request.user
    token = get_object_or_404(Token if user.is_administrator else user.tokens, pk=pk)
    tokens.revoke(token=token, by=user)
    messages.success(request, f"“{token.name}” no longer works.")
    return redirect("tokens")


@requires(Role.VIEWER)
@require_safe
def reference(request: Request) -> HttpResponse:
    return render(request, "review/api/reference.html")


@public
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    """It holds no data, and tools that make clients fetch it with no token."""
    from review.api.schema import openapi

    return JsonResponse(openapi())


@public
@csrf_exempt
def nowhere(request: HttpRequest, rest: str) -> HttpResponse:
    hint = "" if rest.endswith("/") else " Addresses end in a slash."
    return failure(404, f"The API has no such address.{hint}")
