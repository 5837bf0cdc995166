from collections.abc import Iterable

from django.db.models import Max

from capbench_site.core.canonical import digest
from datasets.tasks.models import Dataset
from review.ledger.verdicts.models import Tally


def stamp_of(tallies: Iterable[Tally], dataset_pk: int) -> str:
    """It changes whenever a run's verdicts do, so what was worked out from them can be kept.

    Two changes can cancel in the tallies, hence the dataset's version and last decision too.
    """
    dataset = Dataset.objects.filter(pk=dataset_pk)
    last = dataset.aggregate(Max("version"), Max("runs__decisions"))
    return digest([last, sorted((str(t.key), t.count, t.score_sum) for t in tallies)])
