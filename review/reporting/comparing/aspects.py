"""The scorecard's aspects in two runs, task by task."""

from typing import Any

import numpy as np

from review.ledger.marks.figures import number_of, shares_of
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.testing import paired_means
from review.reviewing.audits.marking import aspect_differences, marks_of


def by_aspect(lineup: Lineup, candidate: int) -> dict[str, Any]:
    """On the tasks that people marked in both. An aspect with no mean has a line for each reply."""
    first, second = lineup.runs[0], lineup.runs[candidate]
    if first.dataset_id != second.dataset_id or not first.dataset.scorecards.exists():
        return {}
    (aspects, before), (_, after) = marks_of(first), marks_of(second)
    marked = np.isin(lineup.tasks, list(before.keys() & after.keys()))
    columns = np.flatnonzero(marked & lineup.shared(0, candidate) & lineup.visible)
    sides = [[marks[task] for task in lineup.tasks[columns].tolist()] for marks in (before, after)]
    audited, found = {} if lineup.part else aspect_differences(first, second), {}

    def paired(values: list[list[float | None]]) -> dict[str, Any] | None:
        return paired_means(np.array(values, dtype=float), lineup.questions[columns])

    for aspect in aspects:
        if aspect.is_numeric:
            if line := paired([[number_of(aspect, marks) for marks in side] for side in sides]):
                found[aspect.name] = {
                    "label": aspect.name,
                    **line,
                    "audited": audited.get(aspect.name),
                }
            continue
        shares = [[shares_of(aspect, marks) for marks in side] for side in sides]
        for option in aspect.values:
            values = [[None if s is None else s.get(option, 0) for s in side] for side in shares]
            if line := paired(values):
                label = f"{aspect.name}: {option}"
                found[label] = {"label": label, **line, "audited": None}
    return found
