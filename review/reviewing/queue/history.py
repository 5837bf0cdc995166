"""A person's own recent decisions."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from review.ledger.decisions.models import Decision, Ruling

UNDO_AFTER_RELOAD = timedelta(hours=1)


def history_of(person: User) -> QuerySet[Decision]:
    """Those not since changed or undone, newest first."""
    standing = person.decisions.filter(successor=None).exclude(decision=Ruling.UNDONE)
    return standing.order_by("-pk")


def undoable(person: User) -> list[str]:
    """Tokens of what was just decided on the screen, oldest first."""
    since = timezone.now() - UNDO_AFTER_RELOAD
    last = history_of(person).values_list("token", "at", "seconds")[:20]
    return [str(token) for token, at, seconds in last if at > since and seconds is not None][::-1]
