"""Every route names the least role that may use it. One that names none is refused."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django_htmx.middleware import HtmxDetails

from capbench_site.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])

ANYONE = "anyone"


class Request(HttpRequest):
    """What a view behind `requires` is handed."""

    user: User
    htmx: HtmxDetails


def requires(role: Role) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.role = role  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    """For a view that is open to all, or that checks who is asking by itself."""
    view.role = ANYONE  # type: ignore[attr-defined]
    return view


def may_use(user: Any, view: Callable[..., Any]) -> bool:
    role = getattr(view, "role", None)
    return role == ANYONE or (role is not None and user.is_authenticated and user.has_role(role))


class AccessMiddleware(MiddlewareMixin):
    def process_view(
        self, request: Request, view: Callable[..., Any], args: Any, kwargs: Any
    ) -> HttpResponse | None:
        if may_use(request.user, view):
            return None
        if request.user.is_authenticated:
            raise PermissionDenied(f"This needs the {getattr(view, 'role', 'right')} role.")
        if request.htmx:  # a redirect would swap the sign-in page into a fragment
            return HttpResponse("Sign in again to go on.", status=401, content_type="text/plain")
        return redirect_to_login(request.get_full_path())
