"""Restricting a dataset, and giving people and groups a role in it."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from capbench_site.accounts.models import Group, Role, User, rank
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.access.models import Grant, Restriction
from datasets.tasks.models import Dataset


def is_restricted(dataset_pk: int) -> bool:
    return Restriction._base_manager.filter(pk=dataset_pk).exists()


@transaction.atomic
def set_restricted(*, dataset: Dataset, restricted: bool, by: User | None) -> None:
    """Roles are kept while it is open, and count again when it is restricted."""
    if restricted != is_restricted(dataset.pk):
        if restricted:
            Restriction.objects.create(dataset=dataset)
        else:
            Restriction.objects.filter(dataset=dataset).delete()
        chain.record(by, "dataset.restricted" if restricted else "dataset.opened", dataset)


@transaction.atomic
def set_grant(*, dataset: Dataset, to: User | Group, role: str | None, by: User | None) -> None:
    """With no role, it takes their access away."""
    kind = "person" if isinstance(to, User) else "group"
    whom: dict[str, Any] = {kind: to}
    if role is None:
        dataset.grants.filter(**whom).delete()
    elif role in (roles := dict(Grant.ROLES)):
        dataset.grants.update_or_create(**whom, defaults={"role": role})
    else:
        raise UserError(f"{role!r} is no role in a dataset; use {', '.join(roles)}.")
    chain.record(by, "access.set", dataset, role=role, **{kind: to.pk})


def grants_of(dataset: Dataset) -> QuerySet[Grant]:
    return dataset.grants.select_related("person", "group").order_by("pk")


def access_of(dataset: Dataset) -> dict[str, Any]:
    grants = grants_of(dataset)
    return {
        "dataset": dataset.name,
        "restricted": is_restricted(dataset.pk),
        "people": {grant.person.username: grant.role for grant in grants if grant.person},
        "groups": {grant.group.name: grant.role for grant in grants if grant.group},
    }


def reviewers_of(dataset_pk: int) -> QuerySet[User]:
    """Those who may be given its cases, guests included."""
    people = User.objects.filter(is_active=True).order_by(Lower("username"))
    if not is_restricted(dataset_pk):
        return people.exclude(role=Role.VIEWER)
    roles = Role.values[rank(Role.REVIEWER) :]
    grants = Grant._base_manager.filter(dataset=dataset_pk, role__in=roles)
    named, grouped = Q(pk__in=grants.values("person")), Q(pk__in=grants.values("group__members"))
    return people.filter(named | grouped | Q(role=Role.ADMINISTRATOR))
