"""Changing what people may do. Nobody is deleted, so their decisions keep their name."""

from django.db import transaction

from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from capbench_site.trail import chain


@transaction.atomic
def set_role(*, person: User, role: str, by: User | None) -> None:
    if role not in Role.values:
        raise UserError(f"{role!r} is no role; use {', '.join(Role.values)}.")
    if role != Role.ADMINISTRATOR:
        keep_an_administrator(without=person)
    if User.objects.filter(pk=person.pk).exclude(role=role).update(role=role):
        chain.record(by, "person.role_changed", person, role=str(role))
    person.role = role


@transaction.atomic
def set_active(*, person: User, active: bool, by: User | None) -> None:
    if not active:
        keep_an_administrator(without=person)
    person.refresh_from_db()
    if person.is_active == active:
        return
    person.is_active = active
    if not person.has_usable_password():
        person.set_unusable_password()  # a new one, which voids their link
    person.save(update_fields=["is_active", "password"])
    chain.record(by, "person.reactivated" if active else "person.deactivated", person)


def keep_an_administrator(*, without: User) -> None:
    """Locks them all, so that two who demote each other at once cannot both succeed."""
    locked = User.objects.select_for_update(no_key=True).order_by("pk")
    administrators = locked.filter(role=Role.ADMINISTRATOR, is_active=True)
    if [one for one in administrators if one.has_usable_password()] == [without]:
        raise UserError(f"{without.username} is the last administrator who can sign in.")
