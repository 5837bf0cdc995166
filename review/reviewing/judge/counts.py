"""How many results a judge ruled on, rescued, overturned or failed at."""

from django.db.models import Count, Q, QuerySet

from evaluation.runs.models import Run
from review.ledger.decisions.models import Ruling
from review.ledger.verdicts.models import BY_PEOPLE, Value
from review.reviewing.judge.models import Judgement

_UPHELD = ~Q(result__verdict__source__in=BY_PEOPLE)
# A ruling that people have since contradicted rescued or overturned nothing.
KINDS = {
    "judged": ~Q(decision=""),
    "rescued": Q(decision=Ruling.CORRECT, result__verdict__passed=False)
    & (_UPHELD | Q(result__verdict__value=Value.CORRECT)),
    "overturned": Q(decision=Ruling.INCORRECT, result__verdict__passed=True)
    & (_UPHELD | Q(result__verdict__value=Value.INCORRECT)),
    "failures": Q(decision="") & _UPHELD,  # once people have decided, nothing is missing
}


def counted(run: Run) -> QuerySet[Judgement]:
    judgements = Judgement.objects.filter(run=run, counted=True)
    return judgements.exclude(result__verdict__value=Value.EXCLUDED)


def judge_counts(run: Run) -> dict[str, int]:
    """`judged`, `rescued` (failed by the metric, ruled correct), `overturned` and `failures`."""
    return counted(run).aggregate(**{name: Count("pk", filter=q) for name, q in KINDS.items()})
