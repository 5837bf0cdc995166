"""Whether a judge's ruling stands, or is only advice."""

from django.db.models import Count, Q, QuerySet

from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.decisions.models import Decision, Ruling
from review.judge.models import Judgement, Policy
from review.verdicts.models import BY_PEOPLE, Value

_UPHELD = ~Q(result__verdict__source__in=BY_PEOPLE)
# A ruling that people have since contradicted rescued or overturned nothing.
KINDS = {
    "judged": ~Q(decision=""),
    "rescued": Q(decision=Ruling.CORRECT, result__verdict__passed=False)
    & (_UPHELD | Q(result__verdict__value=Value.CORRECT)),
    "overturned": Q(decision=Ruling.INCORRECT, result__verdict__passed=True)
    & (_UPHELD | Q(result__verdict__value=Value.INCORRECT)),
    "failures": Q(decision=""),
}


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


def counted(run: Run) -> QuerySet[Judgement]:
    judgements = Judgement.objects.filter(run=run, counted=True)
    return judgements.exclude(result__verdict__value=Value.EXCLUDED)


def judge_counts(run: Run) -> dict[str, int]:
    """`judged`, `rescued` (failed by the metric, ruled correct), `overturned` and `failures`."""
    return counted(run).aggregate(**{name: Count("pk", filter=q) for name, q in KINDS.items()})
