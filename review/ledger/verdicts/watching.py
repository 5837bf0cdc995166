"""The verdicts of a run's smaller tallies, kept in memory and brought up to date cheaply.

Audits and slices need the rows that review has touched. After a decision, only its task is read.
"""

import threading
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from django.db.models import Exists, Max, OuterRef, Q, QuerySet, Subquery

from capbench_site.core.bulk import batches
from capbench_site.jobs.models import Job
from evaluation.runs.models import Run
from review.ledger.decisions.models import Decision
from review.ledger.verdicts.counts import UNIT
from review.ledger.verdicts.models import BlindCase, Tally, Verdict

ROW = np.dtype([("result", "i8"), ("task", "i8"), ("key", "i8"), ("sums", "i8", 3)])
_ROWS_KEPT = 2_000_000  # about 100 MB
_MOST_NEW = 500  # decisions, beyond which all is read again


class Moment(NamedTuple):
    """Verdicts move by a decision, or by something that moves `others`."""

    decision: int
    others: tuple[Any, ...]


_kept: LRUCache[tuple[int, str], tuple[Moment, np.ndarray]] = LRUCache(
    _ROWS_KEPT, getsizeof=lambda kept: len(kept[1]) + 1
)
_lock = threading.Lock()


def moments_of(run_pks: Collection[int]) -> dict[int, Moment]:
    latest = Decision.objects.filter(run=OuterRef("dataset__runs")).order_by("-pk").values("pk")
    moving = Job.objects.filter(Q(title="") | Q(kind="erase"))  # follow-ups have no title
    runs = Run.objects.filter(pk__in=run_pks).annotate(
        last=Max(Subquery(latest[:1]), default=0),
        blind=Subquery(BlindCase.objects.order_by("-pk").values("pk")[:1]),
        job=Subquery(moving.order_by("-pk").values("pk")[:1]),
        busy=Exists(moving.filter(state__in=Job.OPEN)),
    )
    others = ("created_at", "scoring", "dataset__version", "blind", "job", "busy")
    found = runs.values_list("pk", "last", *others)
    return {run: Moment(last, tuple(rest)) for run, last, *rest in found}


def sums_of(score: float | None, priority: float) -> tuple[int, int, int]:
    """What a result adds to a tally's count, score_sum and priority_sum."""
    return 1, round((score or 0) * UNIT), round(priority * UNIT)


def rows_in(tallies: Sequence[Tally], purpose: str) -> np.ndarray:
    """The verdicts of these tallies, which are all of one run. Do not change the array."""
    if not tallies:
        return np.zeros(0, ROW)
    run, sizes = tallies[0].run_id, {tally.key: tally.count for tally in tallies}
    now = moments_of([run]).get(run)
    with _lock:
        kept = _kept.get((run, purpose))
    rows = _caught_up(run, now, kept)
    found = dict(
        zip(*(each.tolist() for each in np.unique(rows["key"], return_counts=True)), strict=True)
    )
    whole = {key for key, count in sizes.items() if found.get(key) == count}
    again = (Verdict.objects.filter(tally_key__in=keys) for keys in batches(sizes.keys() - whole))
    rows = np.concatenate([rows[np.isin(rows["key"], list(whole))], *map(_read, again)])
    if now and len(rows) < _kept.maxsize:
        with _lock:
            _kept[run, purpose] = now, rows
    return rows


def _caught_up(run: int, now: Moment | None, kept: tuple[Moment, np.ndarray] | None) -> np.ndarray:
    if not (now and kept) or kept[0].others != now.others or kept[0].decision > now.decision:
        return np.zeros(0, ROW)
    then, rows = kept
    if then.decision == now.decision:
        return rows
    since = Decision.objects.filter(pk__gt=then.decision, pk__lte=now.decision).order_by("pk")
    tasks = list(since.values_list("task_id", flat=True)[: _MOST_NEW + 1])
    if len(tasks) > _MOST_NEW:
        return np.zeros(0, ROW)
    fresh = _read(Verdict.objects.filter(result__run=run, result__task__in=tasks))
    return np.concatenate([rows[~np.isin(rows["task"], tasks)], fresh])


def _read(verdicts: QuerySet[Verdict]) -> np.ndarray:
    rows = verdicts.values_list("pk", "task_id", "tally_key", "score_value", "priority")
    return np.array([(*row[:3], sums_of(*row[3:])) for row in rows], ROW)
