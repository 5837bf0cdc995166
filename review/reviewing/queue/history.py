"""A person's own recent decisions."""

from django.db.models import QuerySet

from capbench_site.accounts.models import User
from review.ledger.decisions.models import Decision, Ruling


def history_of(person: User) -> QuerySet[Decision]:
    """Those not since changed or undone, newest first."""
    standing = person.decisions.filter(successor=None).exclude(decision=Ruling.UNDONE)
    return standing.order_by("-at", "-pk")
