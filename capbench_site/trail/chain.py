"""The audit trail: each entry's hash covers its content and the entry before it."""

from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection, models
from django.utils import timezone

from capbench_site.core.bulk import insert_rows
from capbench_site.core.canonical import canonical, digest, timestamp
from capbench_site.core.prepared import prepared
from capbench_site.trail.models import TrailEntry, TrailHead

COMMAND_LINE = "(command line)"
_COLUMNS = [field.name for field in TrailEntry._meta.fields]


def record(
    by: AbstractBaseUser | None, action: str, subject: models.Model, /, **details: Any
) -> TrailEntry:
    """Call it last in the transaction that makes the change: it locks the head until commit."""
    head = (_locked_head() or TrailHead.objects.select_for_update().get_or_create(pk=1))[0]
    entry = TrailEntry(
        number=head.number + 1,
        at=timezone.now(),
        actor=by.get_username() if by else COMMAND_LINE,
        action=action,
        subject=subject_of(subject),
        content=canonical(details),
        previous=head.hash,
    )
    entry.hash = hash_of(entry)
    stored = vars(entry) | {"at": connection.ops.adapt_datetimefield_value(entry.at)}
    insert_rows(TrailEntry, _COLUMNS, [[stored[name] for name in _COLUMNS]])
    insert_rows(
        TrailHead, ("id", "number", "hash"), [(1, entry.number, entry.hash)], replace_on=["id"]
    )
    return entry


@prepared
def _locked_head() -> models.QuerySet[TrailHead]:
    return TrailHead.objects.select_for_update().filter(pk=1)


def subject_of(subject: models.Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


def hash_of(entry: TrailEntry) -> str:
    fields = (entry.actor, entry.action, entry.subject, entry.content, entry.previous)
    return digest([entry.number, timestamp(entry.at), *fields])
