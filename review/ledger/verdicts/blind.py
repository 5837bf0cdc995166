"""Putting results before people unaided, for an audit or to check a judge."""

from collections.abc import Sequence

from django.db import transaction

from evaluation.runs.models import Result
from review.ledger.verdicts.keeping import lock_dataset, refresh
from review.ledger.verdicts.models import BlindCase, Verdict


@transaction.atomic
def hold_blind(*, dataset_pk: int, results: Sequence[Result], holder: str) -> None:
    """Queue results in this order, before all flagged ones, and hide their scores until decided."""
    lock_dataset(dataset_pk)
    verdicts = Verdict.objects.filter(pk__in=[result.pk for result in results])
    keys = dict(verdicts.values_list("pk", "answer_key"))
    BlindCase.objects.bulk_create(
        (
            BlindCase(holder=holder, result=r, task_id=r.task_id, answer_key=keys.get(r.pk, ""))
            for r in results
        ),
        ignore_conflicts=True,
    )
    refresh(dataset_pk, {result.task_id for result in results})
