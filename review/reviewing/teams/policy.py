"""Setting how many independent reviews a run's cases need."""

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.ledger.policies.models import ReviewPolicy
from review.ledger.policies.reviews import policy_of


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
