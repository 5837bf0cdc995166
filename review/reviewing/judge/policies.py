"""Setting a run's policy, and keeping its verdicts in step with which judges are verified."""

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.ledger.policies.judges import policy_of
from review.ledger.policies.models import Policy
from review.ledger.verdicts.keeping import lock_dataset
from review.reviewing.judge.checks import verified_judges
from review.reviewing.judge.drawing import top_up_checks


@transaction.atomic
def set_policy(
    *,
    run: Run,
    stand: str | None = None,
    least_confidence: float | None = None,
    check_share: float | None = None,
    by: User | None,
) -> Policy:
    """What is None stays as it is."""
    if stand is not None and stand not in Policy.Stand.values:
        raise UserError(f"{stand!r} is no policy; use {', '.join(Policy.Stand.values)}.")
    for name, value in (("least confidence", least_confidence), ("share to check", check_share)):
        if value is not None and not 0 <= value <= 1:
            raise UserError(f"The {name} must be from 0 to 1.")
    lock_dataset(run.dataset_id)
    policy = policy_of(run)
    given = {"stand": stand, "least_confidence": least_confidence, "check_share": check_share}
    changes = {n: v for n, v in given.items() if v is not None and v != getattr(policy, n)}
    if not changes:
        return policy
    for name, new in changes.items():
        setattr(policy, name, new)
    wanted = policy.stand == Policy.Stand.VERIFIED
    policy.verified = verified_judges(run.dataset_id) if wanted else []
    policy.save()
    if changes.keys() != {"check_share"}:
        _refresh(run, by)
    chain.record(by, "judge.policy_set", run, **{name: getattr(policy, name) for name in given})
    top_up_checks(run, by)
    return policy


@transaction.atomic(savepoint=False)
def recheck(dataset_pk: int) -> None:
    """A judge can gain its standing, and lose it, with each blind check."""
    policies = Policy.objects.filter(run__dataset=dataset_pk, stand=Policy.Stand.VERIFIED)
    if not policies.exists():
        return
    lock_dataset(dataset_pk)
    verified = verified_judges(dataset_pk)
    for policy in policies.select_related("run"):
        if policy.verified != verified:
            Policy.objects.filter(pk=policy.pk).update(verified=verified)
            _refresh(policy.run, None)
            chain.record(None, "judge.standing_changed", policy.run, verified=verified)


def _refresh(run: Run, by: User | None) -> None:
    if run.judgements.filter(trial=False).exists():
        title = f"Applying the judge's policy to {run.name}"
        running.start("refresh_run", title=title, by=by, run_pk=run.pk)
