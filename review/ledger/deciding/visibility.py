"""Who may see which decision."""

from django.db.models import Q, QuerySet

from capbench_site.accounts.models import User
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.models import Queue


def decisions_for(user: User) -> QuerySet[Decision]:
    """Below curator, nobody sees others' decisions on a case that still waits for reviews."""
    if user.is_curator:
        return Decision.objects.all()
    closed = ~Q(result__verdict__queue=Queue.OPEN) | Q(kind=Decision.Kind.JUDGE)
    return Decision.objects.filter(Q(by=user) | (closed & Q(result__verdict__blind=False)))
