"""Several runs, task beside task."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from capbench_site.core.errors import UserError
from datasets.tasks.models import Task
from evaluation.runs.models import Run
from review.reporting.comparing.outcomes import CORRECT, EXCLUDED, INCORRECT, ROW, outcomes_of
from review.reviewing.audits import listing
from review.reviewing.audits.framing import MOST_RUNS


@dataclass(frozen=True)
class Lineup:
    """The first run is the baseline. `cells` has one row a run, and one column a task."""

    runs: Sequence[Run]
    tasks: np.ndarray
    cells: np.ndarray
    slices: list[tuple[str, ...]]  # the baseline's
    hide_blind: bool

    def graded(self, *runs: int, by: str = "verdict") -> np.ndarray:
        """The tasks on which all of these runs are either correct or incorrect."""
        return np.logical_and.reduce(self.cells[by][list(runs)] >= INCORRECT) & self.shared(*runs)

    def shared(self, *runs: int) -> np.ndarray:
        return np.asarray((self.cells["verdict"][list(runs)] > EXCLUDED).all(axis=0))

    def correct(self, run: int, by: str = "verdict") -> np.ndarray:
        return self.cells[by][run] == CORRECT

    @cached_property
    def visible(self) -> np.ndarray:
        """The tasks that may be listed or sliced: a small slice would give a blind case away."""
        return ~np.asarray(self.cells["blind"].any(axis=0) & self.hide_blind)

    def task_ids(self, columns: np.ndarray) -> list[str]:
        return listing.task_ids(self.tasks[columns].tolist())


def line_up(runs: Sequence[Run], *, hide_blind: bool = False) -> Lineup:
    if len(set(runs)) < len(runs):
        raise UserError("A run cannot be compared with itself.")
    if not 2 <= len(runs) <= MOST_RUNS:
        raise UserError(f"Choose from 2 to {MOST_RUNS} runs to compare.")
    outcomes = [outcomes_of(run) for run in runs]
    others = {run.dataset_id for run in runs} - {runs[0].dataset_id}
    twins = _twins(runs[0].dataset_id, others)
    keys = [
        np.array([twins.get(pk, pk) for pk in each.rows["task"].tolist()], dtype=np.int64)
        if run.dataset_id in others
        else each.rows["task"]
        for run, each in zip(runs, outcomes, strict=True)
    ]
    tasks = np.unique(np.concatenate(keys))
    cells = np.zeros((len(runs), len(tasks)), ROW)
    for index, (own, each) in enumerate(zip(keys, outcomes, strict=True)):
        cells[index, np.searchsorted(tasks, own)] = each.rows
    lineup = Lineup(runs, tasks, cells, outcomes[0].slices, hide_blind)
    for index, run in enumerate(runs[1:], 1):
        if not lineup.shared(0, index).any():
            raise UserError(
                f"{runs[0].name} and {run.name} share no task with the same id and question."
            )
    return lineup


def _twins(dataset_pk: int, other_pks: set[int]) -> dict[int, int]:
    """Tasks of other datasets, mapped to those of this one that have their id and question."""
    if not other_pks:
        return {}
    tasks = Task.objects.values_list("task_id", "question_key", "pk")
    ours = {(name, question): pk for name, question, pk in tasks.filter(dataset=dataset_pk)}
    theirs = tasks.filter(dataset__in=other_pks)
    return {pk: ours.get((name, question), pk) for name, question, pk in theirs}
