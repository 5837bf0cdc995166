"""Lets a request in, and sets what it may see. Until then it sees no dataset at all."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import ResolverMatch

from capbench_site.accounts.access import ANYONE, Request
from capbench_site.core.sight import NOTHING, Sight, seeing, set_sight
from datasets.access.rights import Rights


class AccessMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        request.may_open = partial(_may_open, request)
        with seeing(NOTHING):
            return self._get_response(request)

    def process_view(self, request: Request, view: Any, *_: Any) -> HttpResponse | None:
        route, least = request.resolver_match, getattr(view, "role", None)
        if least == ANYONE:
            return None
        if route and (sight := _sight_for(request, route, request.GET)):
            set_sight(sight)
            return None
        if request.user.is_authenticated:
            if not request.user.is_guest:
                raise PermissionDenied(f"This needs the {least or 'right'} role.")
            if request.path_info == "/":
                return redirect("review")
            raise PermissionDenied("A guest sees only the cases that they are given.")
        if request.htmx:  # a redirect would swap the sign-in page into a fragment
            return HttpResponse("Sign in again to go on.", status=401, content_type="text/plain")
        return redirect_to_login(request.get_full_path())


def _may_open(request: Request, route: ResolverMatch) -> bool:
    open_to_all = getattr(route.func, "role", None) == ANYONE
    return open_to_all or _sight_for(request, route, {}) is not None


def _sight_for(request: Request, route: ResolverMatch, query: Any) -> Sight | None:
    least = getattr(route.func, "role", None)
    if least is None or not request.user.is_authenticated:
        return None
    rights = vars(request).setdefault("rights", Rights(request.user))
    return rights.sight_for(route, least, query)
