"""A guest may touch only the cases that are assigned to them, and those that they have decided."""

from collections.abc import Collection

from django.db.models import Q

from capbench_site.accounts.models import User
from review.ledger.verdicts.models import Queue, Verdict
from review.reviewing.queue.assignments import Assignments
from review.reviewing.queue.scope import Scope


def within_reach(result_pks: Collection[int], of: User) -> list[int]:
    if not of.is_guest:
        return list(result_pks)
    given = Assignments.of(Scope()).given_to(of.pk) & Q(queue=Queue.OPEN)
    decided = Q(pk__in=of.decisions.values("result"))
    cases = Verdict.objects.filter(given | decided, pk__in=result_pks)
    return list(cases.values_list("pk", flat=True))
