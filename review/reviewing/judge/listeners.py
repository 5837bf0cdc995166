from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from capbench_site.core.prepared import prepared
from evaluation.scores.models import Scoring
from evaluation.scores.signals import run_scored
from review.ledger.decisions.models import Decision
from review.ledger.decisions.signals import decisions_made, results_inherited
from review.ledger.verdicts import listeners  # noqa: F401 (verdicts must follow a scoring before we look)
from review.reviewing.judge.checks import hand_on_checks
from review.reviewing.judge.models import Judgement
from review.reviewing.judge.policies import recheck


@prepared
def _checks_on(task_pks: Collection[int]) -> "QuerySet[Judgement, Any]":
    return Judgement.objects.filter(sampled=True, result__task__in=task_pks).values_list("pk")[:1]


@receiver(decisions_made)
def recheck_after_people(*, decisions: list[Decision], **_: Any) -> None:
    if decisions[0].kind != Decision.Kind.JUDGE:
        tasks = {decision.task_id for decision in decisions}
        if len(tasks) > 500 or _checks_on(tasks):
            recheck(decisions[0].run.dataset_id)


@receiver(results_inherited)
def keep_checks(*, heirs: Mapping[int, int], **_: Any) -> None:
    hand_on_checks(heirs)


@receiver(run_scored)
def recheck_after_scoring(*, scoring: Scoring, **_: Any) -> None:
    """A new version can exclude a checked task, or make a person's decision lapse."""
    recheck(scoring.run.dataset_id)
