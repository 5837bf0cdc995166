"""Making groups, and keeping their members."""

from collections.abc import Collection

from django.db import transaction

from capbench_site.accounts.models import Group, User
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name, unknown
from capbench_site.trail import chain


def find_group(name: str) -> Group:
    group = Group.objects.filter(name__iexact=name.strip()).first()
    if group is None:
        raise unknown("group", name, list(Group.objects.values_list("name", flat=True)))
    return group


@transaction.atomic
def save_group(
    *, group: Group, name: str, proxy_name: str, members: Collection[User], by: User | None
) -> Group:
    group.name = clean_name(name, "group")
    group.proxy_name = proxy_name.strip() and clean_name(proxy_name, "proxy's group")
    if "," in group.proxy_name:
        raise UserError("The proxy joins its groups with commas, so a name cannot hold one.")
    if Group.objects.filter(name__iexact=group.name).exclude(pk=group.pk).exists():
        raise UserError(f"There is already a group called {group.name!r}.")
    group.save()
    group.members.set(members)
    keys = sorted(person.pk for person in members)
    chain.record(by, "group.saved", group, name=group.name, members=keys)
    return group


@transaction.atomic
def delete_group(*, group: Group, by: User | None) -> None:
    deleted = Group(pk=group.pk)
    group.delete()
    chain.record(by, "group.deleted", deleted)


def follow_the_proxy(person: User, named: Collection[str]) -> None:
    """Groups with no name at the proxy are kept by hand, and left alone."""
    mapped = Group.objects.exclude(proxy_name="")
    names = {name.casefold() for name in named}
    wanted = {group.pk for group in mapped if group.proxy_name.casefold() in names}
    now = set(mapped.filter(members=person).values_list("pk", flat=True))
    if wanted != now:
        with transaction.atomic():
            person.member_of.remove(*(now - wanted))
            person.member_of.add(*(wanted - now))
            chain.record(person, "person.groups_followed", person, groups=sorted(wanted))
