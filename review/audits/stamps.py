from collections.abc import Iterable

from django.db.models import Max

from capbench_site.canonical import digest
from review.decisions.models import Decision
from review.verdicts.models import Tally


def stamp_of(tallies: Iterable[Tally], dataset_pk: int) -> str:
    """It changes whenever a run's verdicts do, so what was worked out from them can be kept.

    Two changes can cancel in the tallies, hence the dataset's last decision too.
    """
    last = Decision.objects.filter(run__dataset=dataset_pk).aggregate(last=Max("pk"))["last"]
    return digest([last, sorted((str(t.key), t.count, t.score_sum) for t in tallies)])
