"""A run's verdicts as one array. Pairing needs every row, so the latest few runs are kept."""

import threading
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from evaluation.runs.models import Run
from review.ledger.verdicts.counts import NO_REFERENCE
from review.ledger.verdicts.models import Verdict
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
NAMES = ("not asked", "excluded", "unscored", "undecided", "incorrect", "correct")
_CODES = {name: code for code, name in enumerate(NAMES)}
_BY_METRIC = {None: UNSCORED, False: INCORRECT, True: CORRECT}
_COLUMNS = (
    *("task_id", "pk", "value", "passed", "source", "blind", "profile"),
    *("source_dataset", "category", "subcategory"),
    *("result__prompt_tokens", "result__completion_tokens", "result__latency_ms"),
)
_ROWS_KEPT = 3_000_000  # about 100 MB


class Outcomes(NamedTuple):
    rows: np.ndarray
    slices: list[tuple[str, ...]]  # source, category and subcategory


@cached(
    LRUCache(_ROWS_KEPT, getsizeof=lambda outcomes: len(outcomes.rows) + 1),
    key=lambda run: (run.pk, stamps_of([run.pk]).get(run.pk)),
    lock=threading.Lock(),
)
def outcomes_of(run: Run) -> Outcomes:
    verdicts = Verdict.objects.filter(run=run).order_by("position").values_list(*_COLUMNS)
    slices: dict[tuple[str, ...], int] = {}
    rows = (
        (
            *(task, result, _CODES[value]),
            UNDECIDED if profile == NO_REFERENCE else _BY_METRIC[passed],
            *(
                source != "metric",
                blind,
                slices.setdefault(tuple(rest[:3]), len(slices)),
                *rest[3:],
            ),
        )
        for task, result, value, passed, source, blind, profile, *rest in verdicts.iterator(20_000)
    )
    return Outcomes(np.fromiter(rows, ROW), list(slices))
