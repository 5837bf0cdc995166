"""People's first, unaided reviews: the only ones that show how well they agree."""

from collections.abc import Iterable, Iterator

from django.db.models import Count

from capbench_site.core.bulk import batches
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.evidence import Evidence
from review.ledger.verdicts.models import Verdict


def first_reviews(dataset: Dataset, verdicts: Iterable[Verdict]) -> dict[int, list[Decision]]:
    """By result: one for each person, oldest first, in whichever run it was made."""
    found = {}
    for some in batches(verdicts):
        evidence = Evidence(dataset, {verdict.task_id for verdict in some})
        found.update({verdict.pk: evidence.first_reviews(verdict) for verdict in some})
    return found


def reviewed_by_several(run: Run) -> Iterator[list[Decision]]:
    """The first reviews of each of the run's cases that has two or more."""
    reviews = Decision.objects.filter(run__dataset=run.dataset_id, kind=Decision.Kind.REVIEW)
    shared = reviews.values("task").annotate(n=Count("by", distinct=True)).filter(n__gt=1)
    for tasks in batches(sorted(shared.values_list("task", flat=True))):
        verdicts = Verdict.objects.filter(result__run=run, result__task__in=tasks).order_by("pk")
        yield from (said for said in first_reviews(run.dataset, verdicts).values() if len(said) > 1)
