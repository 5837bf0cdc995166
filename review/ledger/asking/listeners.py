from typing import Any

from django.db import connection
from django.dispatch import receiver

from evaluation.asking.signals import refilling
from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.keeping import lock_dataset
from review.ledger.verdicts.models import BlindCase


@receiver(refilling)
def keep_what_was_ruled_on(*, run: Run, **_: Any) -> set[int]:
    """A decision or an audit must never come to stand for an answer that it did not see."""
    if connection.in_atomic_block:
        lock_dataset(run.dataset_id)
    failed = {"result__run": run, "result__status": Result.Status.FAILED}
    decided = Decision.objects.filter(**failed).values_list("result_id", flat=True)
    return {*decided, *BlindCase.objects.filter(**failed).values_list("result_id", flat=True)}
