"""Scoring a run share by share. Two workers may take the same share; one's scores are kept."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from capbench_site.config.home import cache_dir
from capbench_site.core.bulk import insert_rows, short_write
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from datasets.versions.promotions import states_to_score
from evaluation.runs.models import Result
from evaluation.scores.models import Score, Scoring, Share
from evaluation.scores.scorers import case_of, plain_errors, scorer_for, uses_a_model
from evaluation.scoring import Case
from evaluation.scoring import Score as Scored

SHARE_SIZE = 1000
PLAIN = ("profile", "score", "passed", "p_correct", "priority", "option")
COLUMNS = ("scoring", "result", *PLAIN, "metrics", "flags", "explanation")
ROWS_A_PROCESS = 1500  # fewer would not repay starting it
MOST_PROCESSES = 8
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
    taken: deque[tuple[int, list[int]]] = deque()  # each share under way, with its results

    def shares() -> Iterator[list[Case]]:
        while share := _take(scoring, to_the_end, [pk for pk, _ in taken]):
            results = list(Result.objects.filter(pk__in=share.results).select_related("task"))
            tasks = (result.task for result in results)
            states = states_to_score(tasks, scoring.version.number, scoring.run_id)
            if not results:
                store(scoring, share.pk, [])
                continue
            taken.append((share.pk, [result.pk for result in results]))
            yield [case_of(states[result.task_id], result) for result in results]
            if stop():
                return

    scores: list[Scored] = []
    with plain_errors():
        for score in _scores(scoring, shares(), sizes.get(False, 0), progress):
            scores.append(score)
            if len(scores) == len(taken[0][1]):
                store(scoring, taken[0][0], zip(taken.popleft()[1], scores, strict=True))
                scores = []
                _catch_up(scoring, progress)
            elif len(scores) % _STEP == 0:
                progress.advance(min(_STEP, progress.total - progress.done))


def _catch_up(scoring: Scoring, progress: Progress) -> None:
    left = scoring.shares.filter(done=False).aggregate(left=Sum("size", default=0))["left"]
    progress.advance(progress.total - left - progress.done)


def _scores(
    scoring: Scoring, shares: Iterator[list[Case]], count: int, progress: Progress
) -> Iterator[Scored]:
    """A command uses every core. A worker has threads, so it must not fork, and has helpers."""
    config = scoring.configuration
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    processes = min(cores, MOST_PROCESSES, count // ROWS_A_PROCESS)
    alone = not running.in_worker() and threading.current_thread() is threading.main_thread()
    if processes < 2 or not alone or uses_a_model(config, scoring.run):
        # One call a share: the scorer reads ahead, and would take shares from other workers.
        return chain.from_iterable(map(scorer_for(config, progress).score, shares))
    from evaluation.scoring.processes import score_in_processes

    cases = chain.from_iterable(shares)
    return score_in_processes(cases, config, processes=processes, cache_dir=cache_dir())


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
            *(scoring.pk, result_pk, *(getattr(score, name) for name in PLAIN)),
            *(dict(score.metrics), score.flags, dict(score.explanation)),
        )
        for result_pk, score in scores
    ]
    with short_write():
        if Share.objects.filter(pk=share_pk, done=False).update(done=True):
            insert_rows(Score, COLUMNS, rows)
