"""Reading what an audit can draw from."""

from collections.abc import Sequence

import numpy as np

from capbench_site.core.errors import UserError
from evaluation.runs.models import Run
from review.ledger.decisions.models import FINAL, Decision
from review.ledger.verdicts.models import BY_PEOPLE, Value, Verdict
from review.reviewing.audits.design import SURE, Frame
from review.reviewing.audits.guessing import guess_of

MOST_RUNS = 50
_ROW = np.dtype([("task", "i8"), ("known", "?"), ("guess", "u1")])


def read_frame(runs: Sequence[Run]) -> tuple[np.ndarray, Frame]:
    """The tasks' primary keys, and the frame. Excluded tasks and unscored results are not in it."""
    _check(runs)
    graded = [_graded(run) for run in runs]
    tasks = np.unique(np.concatenate([rows["task"] for rows in graded]))
    shape = (len(runs), len(tasks))
    frame = Frame(np.zeros(shape, bool), np.zeros(shape, bool), np.zeros(shape, np.uint8))
    for index, rows in enumerate(graded):
        places = np.searchsorted(tasks, rows["task"])
        frame.present[index, places] = True
        frame.known[index, places] = rows["known"]
        frame.guesses[index, places] = rows["guess"]
    if not frame.present.all(axis=0).any():
        raise UserError("These runs have no scored task in common. Audit each by itself.")
    return tasks, frame


def _check(runs: Sequence[Run]) -> None:
    if not 1 <= len(runs) <= MOST_RUNS:
        raise UserError(f"An audit covers from 1 to {MOST_RUNS} runs.")
    for run in runs[1:]:
        if run.dataset_id != runs[0].dataset_id:
            raise UserError(
                f"{runs[0].name} is on {runs[0].dataset.name}, and {run.name} on "
                f"{run.dataset.name}. One audit covers runs of one dataset."
            )


def _graded(run: Run) -> np.ndarray:
    rulings = run.decisions.filter(kind=Decision.Kind.JUDGE, decision__in=FINAL).order_by("pk")
    judged = dict(rulings.values_list("task_id", "decision"))
    verdicts = Verdict.objects.filter(run=run).exclude(value__in=(Value.EXCLUDED, Value.UNSCORED))
    found = verdicts.values_list("task_id", "value", "source", "p_correct", "profile")
    rows = (
        (task, True, SURE * (value == Value.CORRECT))
        if source in BY_PEOPLE
        else (task, False, round(SURE * guess_of(chance, profile, judged.get(task))))
        for task, value, source, chance, profile in found.iterator(20_000)
    )
    graded = np.fromiter(rows, _ROW)
    if not len(graded):
        raise UserError(f"{run.name} has no scored result to audit.")
    return graded
