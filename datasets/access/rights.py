"""A person's role in each dataset, and what a route may therefore see for them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import ResolverMatch

from capbench_site.accounts.models import Role, User, rank
from capbench_site.core.prepared import prepared
from capbench_site.core.sight import Sight
from datasets.access.models import Grant, Restriction
from datasets.access.routes import FOR_GUESTS, dataset_named, spans_datasets


class Rights:
    def __init__(self, person: User, limited_to: Collection[int] | None = None) -> None:
        """`limited_to`: the datasets that an API token is for."""
        self._person, self._limit = person, limited_to
        self._usual = Role.REVIEWER if person.is_guest else person.role

    @cached_property
    def _restricted(self) -> dict[int, str | None]:
        """Their role in each restricted dataset. The server's administrators have them all."""
        if self._usual == Role.ADMINISTRATOR:
            return {}
        roles: dict[int, str | None] = dict.fromkeys(_restricted_datasets())
        grants = _grants_to(self._person.pk) if roles else []
        for pk, role in sorted(grants, key=lambda grant: rank(grant[1])):
            roles[pk] = min(role, Role.REVIEWER, key=rank) if self._person.is_guest else role
        return roles

    def role_in(self, dataset_pk: int) -> str | None:
        if self._limit is not None and dataset_pk not in self._limit:
            return None
        return self._restricted.get(dataset_pk, self._usual)

    def sight_for(self, route: ResolverMatch, least: str, query: Mapping[str, Any]) -> Sight | None:
        """None where they may not use it. A dataset that they cannot see is as if not named."""
        if self._person.is_guest and route.url_name not in FOR_GUESTS:
            return None
        about = dataset_named(route, query) if self._differs else None
        role = None if about is None else self.role_in(about)
        if role is None:
            about, role = None, self._lowest_enough(route, least)
        return self._sight(role, about) if role and rank(role) >= rank(least) else None

    @property
    def _differs(self) -> bool:
        return bool(self._restricted) or self._limit is not None

    def _lowest_enough(self, route: ResolverMatch, least: str) -> str | None:
        """One role must hold for all that the route sees, so it is the lowest that will do."""
        if not spans_datasets(route):
            beyond_the_token = self._limit is not None and rank(least) > rank(Role.VIEWER)
            if beyond_the_token or rank(self._usual) < rank(least):
                return None
        roles = (self._usual, *self._restricted.values())
        return min((r for r in roles if r and rank(r) >= rank(least)), key=rank, default=None)

    def _sight(self, role: str, about: int | None) -> Sight:
        def enough(pk: int) -> bool:
            own = self.role_in(pk)
            return own is not None and rank(own) >= rank(role)

        known: dict[str, Any] = {"person": self._person.pk, "role": str(role), "about": about}
        if self._limit is None and rank(self._usual) >= rank(role):
            return Sight(hidden=tuple(pk for pk in self._restricted if not enough(pk)), **known)
        named = self._restricted if self._limit is None else self._limit
        return Sight(only=tuple(filter(enough, named)), **known)


@prepared
def _restricted_datasets() -> QuerySet[Restriction, Any]:
    return Restriction._base_manager.values_list("pk", flat=True)


@prepared
def _grants_to(person_pk: int) -> QuerySet[Grant, Any]:
    grants = Grant._base_manager.filter(dataset__in=Restriction._base_manager.values("pk"))
    theirs = Q(person=person_pk) | Q(group__members=person_pk)
    return grants.filter(theirs).values_list("dataset", "role")
