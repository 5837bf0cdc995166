"""Every route names the least role that may use it. One that names none is refused.

`datasets.access` enforces it, since a role can differ by dataset.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest
from django.urls import ResolverMatch
from django_htmx.middleware import HtmxDetails

from capbench_site.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])

ANYONE = "anyone"


class Request(HttpRequest):
    """What a view behind `requires` is handed."""

    user: User
    htmx: HtmxDetails
    may_open: Callable[[ResolverMatch], bool]


def requires(role: Role) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.role = role  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    """For a view that is open to all, or that checks who is asking by itself."""
    view.role = ANYONE  # type: ignore[attr-defined]
    return view
