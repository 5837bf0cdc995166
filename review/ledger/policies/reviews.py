"""How many independent reviews a case needs."""

import hashlib

from django.db.models import QuerySet

from capbench_site.core.prepared import prepared
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.policies.models import ReviewPolicy


@prepared
def _asking_for_more(dataset_pk: int) -> QuerySet[ReviewPolicy]:
    return ReviewPolicy.objects.filter(run__dataset=dataset_pk, reviews__gt=1)


class ReviewPolicies:
    def __init__(self, dataset: Dataset) -> None:
        self._policies = {policy.run_id: policy for policy in _asking_for_more(dataset.pk)}

    def needed(self, run_pk: int, task_pk: int) -> int:
        policy = self._policies.get(run_pk)
        return policy.reviews if policy and _lot(task_pk) < policy.share else 1


def _lot(task_pk: int) -> float:
    """Drawn by task, so that runs agree on the share, and a larger share holds a smaller one."""
    return int.from_bytes(hashlib.blake2b(str(task_pk).encode(), digest_size=6).digest()) / 2**48


def policy_of(run: Run) -> ReviewPolicy:
    return ReviewPolicy.objects.filter(run=run).first() or ReviewPolicy(run=run)
