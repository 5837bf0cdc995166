from collections import defaultdict
from collections.abc import Collection

from capbench_site.core.canonical import digest
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.watching import moments_of


def stamps_of(run_pks: Collection[int]) -> dict[int, str]:
    """A stamp changes whenever its run's verdicts do, so what follows from them can be kept.

    Two changes can cancel in the tallies, hence the last decision and the rest of its moment too.
    """
    tallies = defaultdict(list)
    sums = Tally.objects.filter(run__in=run_pks).order_by("key")
    for run, *each in sums.values_list("run", "key", "count", "score_sum"):
        tallies[run].append(str(each))
    return {run: digest([str(now), tallies[run]]) for run, now in moments_of(run_pks).items()}
