"""The runs' metrics beside each other, on the tasks that have them in both."""

from typing import Any

import numpy as np

from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.testing import paired_means
from review.reporting.runs.metrics import (
    NAMES,
    imported_metrics,
    metric_name,
    metrics_of,
    with_word_overlap,
)

FOR_A_PAGE, FOR_A_COMMAND = 2000, 20_000  # tasks


def side_by_side(lineup: Lineup, candidate: int, most: int | None = None) -> dict[str, Any]:
    """By name. With `most`, on a random sample of that many tasks where there are more."""
    columns = np.flatnonzero(lineup.shared(0, candidate) & lineup.visible)
    if most and len(columns) > most:
        columns = np.sort(np.random.default_rng(0).choice(columns, most, replace=False))
    before, after = (
        with_word_overlap(
            metrics_of(lineup.cells["result"][run, columns].tolist()), lineup.runs[run]
        )
        for run in (0, candidate)
    )
    imported = (name for run in (0, candidate) for name in imported_metrics(lineup.runs[run]))
    found = {}
    for name in dict.fromkeys([*NAMES, *imported]):
        if name in before and name in after:
            values = np.array([before[name], after[name]])
            if line := paired_means(values, lineup.questions[columns]):
                found[name] = {"label": metric_name(name), **line}
    return found
