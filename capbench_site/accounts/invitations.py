"""One-time links, by which people choose their own password.

A link is signed over the stored password, so it is void once that changes. None is stored.
"""

from django.contrib.auth.tokens import default_token_generator as tokens
from django.db import transaction
from django.urls import reverse

from capbench_site.accounts.membership import keep_an_administrator
from capbench_site.accounts.models import User
from capbench_site.accounts.people import add_person
from capbench_site.core.errors import UserError
from capbench_site.trail import chain

SPENT = "This link has been used, replaced or has expired. Ask an administrator for a new one."


def invite(*, name: str, role: str, by: User | None) -> tuple[User, str]:
    """The new person, and the path of their link."""
    person = add_person(name=name, role=role, password=None, by=by)
    return person, _path_for(person)


@transaction.atomic
def new_link(*, person: User, by: User | None) -> str:
    """It ends the person's password, their sign-ins and any older link."""
    if not person.is_active:
        raise UserError(f"{person.username} is deactivated.")
    if person == by:
        raise UserError("Change your own password on your account page.")
    keep_an_administrator(without=person)
    person.set_unusable_password()
    person.save(update_fields=["password"])
    chain.record(by, "person.link_made", person)
    return _path_for(person)


def invited(person_pk: int, token: str) -> User:
    person = User.objects.filter(pk=person_pk, is_active=True).first()
    if person is None or not tokens.check_token(person, token):
        raise UserError(SPENT)
    return person


def accept(*, person_pk: int, token: str, password: str) -> User:
    person = invited(person_pk, token)
    signed_over = person.password
    person.set_password(password)  # slow on purpose, so done before the transaction
    with transaction.atomic():
        unspent = User.objects.filter(pk=person.pk, password=signed_over)
        if not unspent.update(password=person.password):
            raise UserError(SPENT)
        chain.record(person, "person.joined", person)
    return person


def change_password(*, person: User, password: str) -> None:
    person.set_password(password)
    with transaction.atomic():
        person.save(update_fields=["password"])
        chain.record(person, "person.password_changed", person)


def _path_for(person: User) -> str:
    return reverse("join", args=[person.pk, tokens.make_token(person)])
