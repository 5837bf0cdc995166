"""Whether a judge's ruling stands, or is only advice."""

from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.policies.models import Policy


class JudgePolicies:
    def __init__(self, dataset: Dataset) -> None:
        self._policies = Policy.objects.filter(run__dataset=dataset).in_bulk()

    def accepts(self, decision: Decision) -> bool:
        policy = self._policies.get(decision.run_id)
        if policy and decision.pk <= policy.bundled_until:
            return True
        if policy is None or policy.stand == Policy.Stand.ADVICE:
            return False
        if policy.stand == Policy.Stand.VERIFIED:
            return decision.judge in policy.verified
        return decision.confidence is not None and decision.confidence >= policy.least_confidence


def policy_of(run: Run) -> Policy:
    return Policy.objects.filter(run=run).first() or Policy(run=run)
