"""Adding people."""

import secrets

from django.db import transaction

from capbench_site.accounts import throttle
from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name, unknown
from capbench_site.trail import chain

UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def find_person(name: str) -> User:
    person = User.objects.filter(username=name).first()
    if person is None:
        raise unknown("person", name, list(User.objects.values_list("username", flat=True)))
    return person


@transaction.atomic
def add_person(
    *, name: str, role: str, password: str | None, by: User | None, themselves: bool = False
) -> User:
    """With no password, the person can come in only by single sign-on."""
    name = User.normalize_username(clean_name(name, "person"))
    if User.objects.filter(username__iexact=name).exists():
        raise UserError(f"There is already someone called {name!r}.")
    person = User.objects.create_user(name, password=password, role=role)
    chain.record(person if themselves else by, "person.added", person, name=name, role=role)
    return person


@transaction.atomic
def find_or_add_reviewer(*, name: str, by: User | None) -> User:
    name = User.normalize_username(clean_name(name, "reviewer"))
    known = User.objects.filter(username__iexact=name).first()
    return known or add_person(name=name, role=Role.REVIEWER, password=None, by=by)


@transaction.atomic
def add_first_administrator() -> tuple[str, str] | None:
    """The name and password of a new administrator, or None where there is one already."""
    if User.objects.filter(role=Role.ADMINISTRATOR, is_active=True).exists():
        return None
    taken = User.objects.filter(username__iexact="admin").exists()
    name = f"admin-{secrets.token_hex(2)}" if taken else "admin"
    password = new_password()
    add_person(name=name, role=Role.ADMINISTRATOR, password=password, by=None)
    return name, password


@transaction.atomic
def reset_password(*, person: User, by: User | None) -> str:
    password = new_password()
    person.set_password(password)
    person.save(update_fields=["password"])
    throttle.forgive(person.username)
    chain.record(by, "person.password_reset", person)
    return password


def new_password() -> str:
    """Letters and digits alone, so that a double click selects it and no shell minds it."""
    return "".join(secrets.choice(UNMISTAKABLE) for _ in range(20))
