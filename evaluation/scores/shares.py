"""Scoring a share of a run. Two workers may take the same share; only one's scores are kept."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from capbench_site.core.bulk import insert_rows, short_write
from capbench_site.core.progress import Progress
from datasets.tasks.selectors import states_of
from evaluation.runs.models import Result
from evaluation.scores.models import Score, Scoring, Share
from evaluation.scores.scorers import case_of, plain_errors, scorer_for
from evaluation.scoring import Scorer

SHARE_SIZE = 1000
PLAIN = ("profile", "score", "passed", "p_correct", "priority", "option")
COLUMNS = ("scoring", "result", *PLAIN, "metrics", "flags", "explanation")


def score_shares(
    scoring: Scoring,
    progress: Progress,
    *,
    to_the_end: bool,
    stop: Callable[[], bool] = lambda: False,
) -> None:
    """`to_the_end` also takes shares that others took, since they may have died."""
    scorer = scorer_for(scoring.configuration)
    sizes = dict(scoring.shares.values_list("done").annotate(Sum("size")))
    progress.stage(f"Scoring {scoring.run.name}", sum(sizes.values()), sizes.get(True, 0))
    while share := _take(scoring, to_the_end):
        _score(scoring, share, scorer)
        left = scoring.shares.filter(done=False).aggregate(left=Sum("size", default=0))["left"]
        progress.advance(progress.total - left - progress.done)
        if stop():
            return


@transaction.atomic
def _take(scoring: Scoring, even_if_taken: bool) -> Share | None:
    shares = scoring.shares.filter(done=False).select_for_update()
    if not even_if_taken:
        shares = shares.filter(taken_at=None)
    pk = shares.order_by(F("taken_at").asc(nulls_first=True), "pk").values_list("pk").first()
    if pk is None:
        return None
    Share.objects.filter(pk=pk[0]).update(taken_at=timezone.now())
    return Share.objects.get(pk=pk[0])


def _score(scoring: Scoring, share: Share, scorer: Scorer) -> None:
    results = list(Result.objects.filter(pk__in=share.results).select_related("task"))
    states = states_of((result.task for result in results), scoring.version.number)
    with plain_errors():
        scores = list(scorer.score(case_of(states[result.task_id], result) for result in results))
    rows = [
        (
            scoring.pk,
            result.pk,
            *(getattr(score, name) for name in PLAIN),
            dict(score.metrics),
            score.flags,
            dict(score.explanation),
        )
        for result, score in zip(results, scores, strict=True)
    ]
    with short_write():
        if Share.objects.filter(pk=share.pk, done=False).update(done=True):
            insert_rows(Score, COLUMNS, rows)
