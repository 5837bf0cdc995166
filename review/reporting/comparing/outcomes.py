"""A run's verdicts as one array. Pairing needs every row, so the latest few runs are kept."""

import threading
from dataclasses import dataclass

import numpy as np

from evaluation.runs.models import Run
from review.ledger.verdicts.counts import NO_REFERENCE
from review.ledger.verdicts.models import Source, Value, Verdict
from review.reviewing.audits.stamps import stamps_of

ABSENT, EXCLUDED, UNSCORED, UNDECIDED, INCORRECT, CORRECT = range(6)
ROW = np.dtype(
    [
        ("task", "i8"),
        ("result", "i8"),
        ("verdict", "u1"),
        ("metric", "u1"),  # what the metric alone would give; UNDECIDED with no reference
        ("reviewed", "?"),  # by people or by a judge
        ("blind", "?"),
        ("slice", "i4"),
        ("prompt_tokens", "f4"),
        ("completion_tokens", "f4"),
        ("latency_ms", "f4"),
    ]
)
_CODES = {
    Value.EXCLUDED.value: EXCLUDED,
    Value.UNSCORED.value: UNSCORED,
    Value.UNDECIDED.value: UNDECIDED,
    Value.INCORRECT.value: INCORRECT,
    Value.CORRECT.value: CORRECT,
}
_BY_METRIC = {None: UNSCORED, False: INCORRECT, True: CORRECT}
_COLUMNS = (
    *("position", "task_id", "pk", "value", "passed", "source", "blind", "profile"),
    *("source_dataset", "category", "subcategory"),
    *("result__prompt_tokens", "result__completion_tokens", "result__latency_ms"),
)
_PAGE = 20_000
_ROWS_KEPT = 3_000_000  # about 100 MB


@dataclass(frozen=True)
class Outcomes:
    rows: np.ndarray
    slices: list[tuple[str, ...]]  # source, category and subcategory


_kept: dict[int, tuple[str, Outcomes]] = {}
_lock = threading.Lock()


def outcomes_of(run: Run) -> Outcomes:
    stamp = f"{run.scoring_id} {stamps_of([run.pk]).get(run.pk)}"
    kept = _kept.get(run.pk)
    outcomes = kept[1] if kept and kept[0] == stamp else _read(run)
    with _lock:
        _kept.pop(run.pk, None)
        _kept[run.pk] = stamp, outcomes
        while sum(len(each.rows) for _, each in _kept.values()) > _ROWS_KEPT:
            del _kept[next(iter(_kept))]
    return outcomes


def _read(run: Run) -> Outcomes:
    verdicts = Verdict.objects.filter(run=run).order_by("position").values_list(*_COLUMNS)
    slices: dict[tuple[str, ...], int] = {}
    pages, after, metric = [np.zeros(0, ROW)], -1, Source.METRIC.value
    while page := list(verdicts.filter(position__gt=after)[:_PAGE]):
        after = page[-1][0]
        rows = [
            (
                *(task, result, _CODES[value]),
                UNDECIDED if profile == NO_REFERENCE else _BY_METRIC[passed],
                *(source != metric, blind),
                slices.setdefault(tuple(rest[:3]), len(slices)),
                *rest[3:],
            )
            for _, task, result, value, passed, source, blind, profile, *rest in page
        ]
        pages.append(np.array(rows, ROW))
    return Outcomes(np.concatenate(pages), list(slices))
