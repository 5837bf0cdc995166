"""Scoring a run share by share. Two workers may take the same share; one's scores are kept."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from capbench_site.config.home import cache_dir
from capbench_site.core.bulk import insert_rows, short_write
from capbench_site.core.planner import note_growth
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from evaluation.scores.models import Score, Scoring, Share
from evaluation.scores.scorers import cases_of, plain_errors, scorer_for, uses_a_model
from evaluation.scoring import Case
from evaluation.scoring import Score as Scored
from evaluation.scoring.processes import processes_for, score_lots

SHARE_SIZE = 500
PLAIN = ("profile", "score", "passed", "p_correct", "priority", "option")
COLUMNS = ("scoring", "result", *PLAIN, "metrics", "flags", "explanation")
_plain_values = attrgetter(*PLAIN)
_STEP = 20  # scores between reports of progress, since reading meaning is slow


def score_shares(
    scoring: Scoring,
    progress: Progress,
    *,
    to_the_end: bool,
    stop: Callable[[], bool] = lambda: False,
) -> None:
    """`to_the_end` also takes shares that others took, since they may have died."""
    sizes = dict(scoring.shares.values_list("done").annotate(Sum("size")))
    progress.stage(f"Scoring {scoring.run.name}", sum(sizes.values()), sizes.get(True, 0))
    taken: deque[tuple[int, Sequence[int]]] = deque()  # each share under way, with its results

    def shares() -> Iterator[list[Case]]:
        while share := _take(scoring, to_the_end, [pk for pk, _ in taken]):
            cases = cases_of(share.results, scoring)
            taken.append((share.pk, list(cases)))
            yield list(cases.values())
            if stop():
                return

    with plain_errors():
        for scores in _scored(scoring, shares(), sizes.get(False, 0), progress):
            share_pk, result_pks = taken.popleft()
            store(scoring, share_pk, zip(result_pks, scores, strict=True))
            left = scoring.shares.filter(done=False).aggregate(n=Sum("size", default=0))["n"]
            progress.advance(progress.total - left - progress.done)
    if to_the_end:
        note_growth(Score, sum(sizes.values()))


def _scored(
    scoring: Scoring, shares: Iterator[list[Case]], count: int, progress: Progress
) -> Iterator[list[Scored]]:
    """A command uses every core. A worker has threads, so it must not fork, and has helpers."""
    config, processes = scoring.configuration, processes_for(count)
    alone = not running.in_worker() and threading.current_thread() is threading.main_thread()
    if processes > 1 and alone and not uses_a_model(config, scoring.run):
        return score_lots(shares, config, processes=processes, cache_dir=cache_dir())
    # One call a share: the scorer reads ahead, and would take shares from other workers.
    scorer = scorer_for(config, progress)
    return (_reported(scorer.score(cases), progress) for cases in shares)


def _reported(scores: Iterator[Scored], progress: Progress) -> list[Scored]:
    found: list[Scored] = []
    for score in scores:
        if found and len(found) % _STEP == 0:  # not after the last: a stop would lose the share
            progress.advance(min(_STEP, progress.total - progress.done))
        found.append(score)
    return found


@transaction.atomic
def _take(scoring: Scoring, even_if_taken: bool, own: list[int]) -> Share | None:
    shares = scoring.shares.filter(done=False).exclude(pk__in=own).select_for_update()
    if not even_if_taken:
        shares = shares.filter(taken_at=None)
    pk = shares.order_by(F("taken_at").asc(nulls_first=True), "pk").values_list("pk").first()
    if pk is None:
        return None
    Share.objects.filter(pk=pk[0]).update(taken_at=timezone.now())
    return Share.objects.get(pk=pk[0])


def store(scoring: Scoring, share_pk: int, scores: Iterable[tuple[int, Scored]]) -> None:
    rows = [
        (
            *(scoring.pk, result_pk, *_plain_values(score)),
            *(dict(score.metrics), score.flags, dict(score.explanation)),
        )
        for result_pk, score in scores
    ]
    with short_write():
        if Share.objects.filter(pk=share_pk, done=False).update(done=True):
            insert_rows(Score, COLUMNS, rows)
