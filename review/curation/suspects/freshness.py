"""Whether a stored ranking still holds."""

from django.db.models import Max

from capbench_site.core.canonical import digest
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision

METHOD = 4  # raise it when the ranking changes, so that stored ones are worked out again


def basis_of(dataset: Dataset) -> str:
    runs = list(Run.ready.filter(dataset=dataset).order_by("pk").values_list("pk", "scoring_id"))
    decisions = Decision.objects.filter(run__in=[pk for pk, _ in runs], by__isnull=False)
    return digest([METHOD, dataset.version, runs, decisions.aggregate(last=Max("pk"))])
