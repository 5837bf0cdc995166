"""Making, checking and revoking API tokens."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from review.api.models import Token

PREFIX = "capbench_"  # so that a secret scanner can know one
MOST_DAYS = 3650
USE_NOTED_EVERY = timedelta(minutes=10)  # or each read would be a write


def live_tokens() -> QuerySet[Token]:
    return Token.objects.filter(revoked_at=None).select_related("person").order_by("-pk")


@transaction.atomic
def issue(
    *,
    person: User,
    name: str,
    days: int | None = None,
    read_only: bool = False,
    datasets: Collection[Dataset] = (),
    by: User | None,
) -> tuple[Token, str]:
    """The token and its secret. With 256 random bits, it needs no slow hash."""
    if not person.is_active:
        raise UserError(f"{person.username} is deactivated, so cannot have a token.")
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise UserError(f"A token expires in 1 to {MOST_DAYS:,} days, or never.")
    secret = PREFIX + secrets.token_hex(32)
    token = Token.objects.create(
        person=person,
        name=clean_name(name, "token"),
        sha256=digest(secret),
        ending=secret[-4:],
        expires_at=timezone.now() + timedelta(days=days) if days else None,
        read_only=read_only,
        datasets=sorted(dataset.pk for dataset in datasets) or None,
    )
    chain.record(by, "token.issued", person, token=token.pk)
    return token, secret


@transaction.atomic
def revoke(*, token: Token, by: User | None) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        chain.record(by, "token.revoked", token.person, token=token.pk)


def use(secret: str) -> Token | None:
    token = live_tokens().filter(sha256=digest(secret), person__is_active=True).first()
    if token is None or token.has_expired:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    return token
