"""Which tasks the task-by-task page lists, and the text that goes with a list of tasks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from datasets.tasks.state import TaskState
from review.ledger.exports.rows import states_seen
from review.ledger.verdicts.models import Verdict
from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.outcomes import (
    CORRECT,
    EXCLUDED,
    INCORRECT,
    NAMES,
)

SELECTIONS = {
    "differ": "The runs differ",
    "failed": "All fail",
    "passed": "All are right",
    "all": "Every task",
}
_MARKS = list(zip(("", "–", "?", "…", "✕", "✓"), NAMES, strict=True))


@dataclass(frozen=True)
class Line:
    task: TaskState
    task_pk: int
    verdicts: list[Verdict]

    @property
    def accepted(self) -> str:
        return " | ".join(map(self.task.spelled, self.task.accepted)) or self.task.facts

    @property
    def answers(self) -> list[tuple[Verdict, str]]:
        """Each with the option that was read in it, if any."""
        return [
            (verdict, self.task.spelled(verdict.score.option or "")) for verdict in self.verdicts
        ]


def selections(lineup: Lineup) -> dict[str, np.ndarray]:
    """Columns. One run's failure alone is not "all fail"."""
    verdicts = lineup.cells["verdict"]
    right, wrong = (verdicts == CORRECT).sum(axis=0), (verdicts == INCORRECT).sum(axis=0)
    chosen = {
        "differ": (right > 0) & (wrong > 0),
        "failed": (right == 0) & (wrong > 1),
        "passed": (right > 1) & (wrong == 0),
        "all": (verdicts > EXCLUDED).any(axis=0),
    }
    return {name: np.flatnonzero(mask & lineup.visible) for name, mask in chosen.items()}


def lines_of(lineup: Lineup, columns: list[int], runs: list[int]) -> list[Line]:
    keys = [[pk for pk in lineup.cells["result"][runs, c].tolist() if pk] for c in columns]
    verdicts = Verdict.objects.select_related("task", "result", "score").in_bulk(
        [pk for some in keys for pk in some]
    )
    states = states_seen([verdicts[some[0]] for some in keys])
    return [
        Line(states[some[0]], verdicts[some[0]].task_id, [verdicts[pk] for pk in some])
        for some in keys
    ]


def matrix_rows(lineup: Lineup, columns: list[int]) -> list[dict[str, Any]]:
    firsts = [int(next(filter(None, lineup.cells["result"][:, column]))) for column in columns]
    verdicts = Verdict.objects.select_related("task").in_bulk(firsts)
    return [
        {"task": verdicts[first].task, **_marks(lineup.cells[:, column])}
        for first, column in zip(firsts, columns, strict=True)
    ]


def _marks(cells: np.ndarray) -> dict[str, Any]:
    codes = cells["verdict"].tolist()
    right, wrong = codes.count(CORRECT), codes.count(INCORRECT)
    return {
        "marks": [
            (pk, *_MARKS[code]) for pk, code in zip(cells["result"].tolist(), codes, strict=True)
        ],
        "right": right,
        "graded": right + wrong,
        "all_fail": not right and wrong > 1,
    }
