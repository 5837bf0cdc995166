"""How many independent reviews a case needs."""

import hashlib

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.errors import UserError
from capbench_site.jobs import running
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.teams.models import ReviewPolicy


class ReviewPolicies:
    def __init__(self, dataset: Dataset) -> None:
        stored = ReviewPolicy.objects.filter(run__dataset=dataset, reviews__gt=1)
        self._policies = {policy.run_id: policy for policy in stored}

    def needed(self, run_pk: int, task_pk: int) -> int:
        policy = self._policies.get(run_pk)
        return policy.reviews if policy and _lot(task_pk) < policy.share else 1


def _lot(task_pk: int) -> float:
    """Drawn by task, so that runs agree on the share, and a larger share holds a smaller one."""
    return int.from_bytes(hashlib.blake2b(str(task_pk).encode(), digest_size=6).digest()) / 2**48


def policy_of(run: Run) -> ReviewPolicy:
    return ReviewPolicy.objects.filter(run=run).first() or ReviewPolicy(run=run)


@transaction.atomic
def set_policy(*, run: Run, reviews: int, share: float = 1.0, by: User | None) -> ReviewPolicy:
    """The run's verdicts follow in a job."""
    if not 1 <= reviews <= ReviewPolicy.MOST_REVIEWS:
        raise UserError(f"Ask for 1 to {ReviewPolicy.MOST_REVIEWS} reviews.")
    if not 0 < share <= 1:
        raise UserError("The share must be above 0 and at most 1.")
    policy = policy_of(run)
    if (policy.reviews, policy.share) == (reviews, share):
        return policy
    values = {"reviews": reviews, "share": share}
    policy, _ = ReviewPolicy.objects.update_or_create(run=run, defaults=values)
    running.start("refresh_run", by=by, run_pk=run.pk)
    chain.record(by, "review_policy.set", run, **values)
    return policy
