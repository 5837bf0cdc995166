"""A curator may open a result that the queue shows with no score, or without others' reviews.

What they then decide on that answer is neither blind nor independent.
"""

from capbench_site.accounts.models import User
from review.ledger.verdicts.models import Queue, Verdict
from review.reviewing.queue.models import Sighting


def note_sighting(verdict: Verdict, *, by: User) -> None:
    if _has_secrets(verdict, by):
        Sighting.objects.get_or_create(result_id=verdict.pk, by=by)


def has_seen(case: Verdict, *, by: User) -> bool:
    same = {"result__task": case.task_id, "result__verdict__answer_key": case.answer_key}
    return _has_secrets(case, by) and Sighting.objects.filter(**same, by=by).exists()


def _has_secrets(case: Verdict, open_to: User) -> bool:
    return open_to.is_curator and (case.blind or (case.queue == Queue.OPEN and case.reviews > 0))
