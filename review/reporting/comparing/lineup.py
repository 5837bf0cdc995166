"""Several runs, task beside task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from capbench_site.core.errors import UserError
from datasets.tasks.models import Task
from evaluation.runs.models import Run
from review.ledger.slices.selectors import Slice, Slices
from review.reporting.comparing.copies import originals_in
from review.reporting.comparing.outcomes import (
    CORRECT,
    EXCLUDED,
    INCORRECT,
    ROW,
    UNDECIDED,
    UNSCORED,
    outcomes_of,
)
from review.reviewing.audits import listing
from review.reviewing.audits.framing import MOST_RUNS


class Grades(NamedTuple):
    graded: np.ndarray  # the tasks on which every run is either correct or incorrect
    correct: np.ndarray  # one row a run
    unscored: np.ndarray


@dataclass(frozen=True)
class Lineup:
    """The first run is the baseline. `cells` has one row a run, and one column a task."""

    runs: Sequence[Run]
    tasks: np.ndarray
    cells: np.ndarray
    slices: list[tuple[str, ...]]  # the baseline's
    hide_blind: bool
    column: Slices | None = None  # to slice by, in place of those
    part: Slice | None = None  # that it is narrowed to

    def shared(self, *runs: int) -> np.ndarray:
        return np.asarray((self.cells["verdict"][list(runs)] > EXCLUDED).all(axis=0))

    def by_metric(self, *runs: int) -> Grades:
        return self._grades(runs, self.cells["metric"][list(runs)])

    def alike(self, *runs: int, strictly: bool = False) -> Grades:
        """Like with like. Where only some of a task's answers were reviewed, a difference between
        them may be the review's doing, so the metric grades them all. A decision can still show
        that they agree, unless `strictly`.
        """
        verdicts, metric = (self.cells[by][list(runs)] for by in ("verdict", "metric"))
        by_metric = self.uneven(*runs) & (strictly | (verdicts != verdicts[0]).any(axis=0))
        codes, no_key = np.where(by_metric, metric, verdicts), (metric == UNDECIDED).all(axis=0)
        if (self.shared(*runs) & no_key & (verdicts == UNDECIDED).any(axis=0)).any():
            # Those that are decided so far were picked by hand, and say nothing of the rest.
            codes[:, no_key] = UNDECIDED
        return self._grades(runs, codes)

    def uneven(self, *runs: int) -> np.ndarray:
        """The tasks that the metric grades in all of these runs, and review in only some."""
        reviewed = self.cells["reviewed"][list(runs)]
        return self.by_metric(*runs).graded & reviewed.any(axis=0) & ~reviewed.all(axis=0)

    def _grades(self, runs: Sequence[int], codes: np.ndarray) -> Grades:
        shared = self.shared(*runs)
        unscored = shared & (codes == UNSCORED).any(axis=0)
        return Grades(shared & (codes >= INCORRECT).all(axis=0), codes == CORRECT, unscored)

    @cached_property
    def questions(self) -> np.ndarray:
        """A number for each task, equal for the copies of a question."""
        originals = originals_in(self.runs[0].dataset)
        if not originals:
            return self.tasks
        return np.array([originals.get(pk, pk) for pk in self.tasks.tolist()], dtype=np.int64)

    def distinct(self, *runs: int) -> float:
        """The share of their shared tasks that are no copy of another."""
        questions = self.questions[self.shared(*runs)]
        return len(np.unique(questions)) / len(questions) if len(questions) else 1.0

    @cached_property
    def visible(self) -> np.ndarray:
        """The tasks that may be listed or sliced: a small slice would give a blind case away."""
        return ~np.asarray(self.cells["blind"].any(axis=0) & self.hide_blind)

    def codes(self, slices: Slices) -> np.ndarray:
        """Each task's slice, by the run that the column is of; -1 where that run lacks the task."""
        results = self.cells["result"][[run.pk for run in self.runs].index(slices.column.run_id)]
        codes = np.full(len(results), -1)
        codes[results > 0] = slices.codes_of(results[results > 0])
        return codes

    def sliced(self, column: Slices | None, value: str | None = None) -> "Lineup":
        if not (column and value):
            return replace(self, column=column)
        part, cells = column.one(value), self.cells.copy()
        cells[:, (self.codes(column) != part.code) | ~self.visible] = np.zeros(1, ROW)
        narrowed = replace(self, cells=cells, part=part)
        if not all(narrowed.shared(0, run).any() for run in range(1, len(self.runs))):
            raise UserError(f"The runs share no task whose {column.name} is {value}.")
        return narrowed

    def task_ids(self, columns: np.ndarray) -> list[str]:
        return listing.task_ids(self.tasks[columns].tolist())


def line_up(runs: Sequence[Run], *, hide_blind: bool = False, paired: bool = True) -> Lineup:
    """`paired`: each run must share a task with the first."""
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
        if paired and not lineup.shared(0, index).any():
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
