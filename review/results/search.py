"""Finding results by the words of their question, reference or answer."""

from django.db.models import Q, QuerySet

from evaluation.runs.models import Run
from review.verdicts.models import Verdict

FIELDS = ("task__task_id", "task__input_text", "task__expected_output", "result__response")


def search(verdicts: QuerySet[Verdict], run: Run, text: str) -> QuerySet[Verdict]:
    for word in text.split()[:12]:
        found = Q(*(Q(**{f"{field}__icontains": word[:200]}) for field in FIELDS), _connector=Q.OR)
        verdicts = verdicts.filter(found)
    return verdicts
