from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, Max, OuterRef, Subquery

from capbench_site.core.canonical import digest
from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.models import Tally


def stamps_of(run_pks: Collection[int]) -> dict[int, str]:
    """A stamp changes whenever its run's verdicts do, so what follows from them can be kept.

    Two changes can cancel in the tallies, hence the dataset's version and last decision too,
    and whether imported decisions are still on their way to the verdicts.
    """
    if not run_pks:
        return {}
    tallies = defaultdict(list)
    sums = Tally.objects.filter(run__in=run_pks).order_by("key")
    for run, *each in sums.values_list("run", "key", "count", "score_sum"):
        tallies[run].append(str(each))
    latest = Decision.objects.filter(run=OuterRef("dataset__runs")).order_by("-pk").values("pk")
    runs = Run.objects.filter(pk__in=run_pks).values_list("pk", "created_at", "dataset__version")
    settling = Job.objects.filter(kind="settle_decisions", state__in=Job.OPEN)
    return {
        run: digest([str(facts), tallies[run]])
        for run, *facts in runs.annotate(last=Max(Subquery(latest[:1])), busy=Exists(settling))
    }
