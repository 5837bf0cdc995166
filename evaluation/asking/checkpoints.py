"""A run's answers so far as rows, and taking such rows in place of calls."""

from collections.abc import Iterator
from typing import Any, cast

from capbench_site.core.bulk import pages_of
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from datasets.reading import InputError, InputRow, Problem, Reading
from datasets.reading.completions import Status
from datasets.tasks.selectors import states_of
from evaluation.asking.preflight import Preflight
from evaluation.asking.questions import questions_of
from evaluation.asking.storing import answered_tasks, save_reply
from evaluation.llm.replies import Reply
from evaluation.runs.models import USAGE, Run

NOTES = ("finish_reason", "error", "served_model")


def checkpoint_rows(run: Run) -> Iterator[dict[str, Any]]:
    """For any run, finished or not. Each row holds its task, so `import_run` reads them alone."""
    version = run.scoring.version.number if run.scoring else run.dataset.version
    for results in pages_of(run.results.select_related("task"), "position", 1000):
        states = states_of((result.task for result in results), version)
        for result in results:
            yield {
                **states[result.task_id].as_row(),
                "response": result.response,
                "status": result.status,
                **{name: made for name in ("contexts", "steps") if (made := getattr(result, name))},
                **{name: result.metadata[name] for name in NOTES if name in result.metadata},
                **{name: getattr(result, name) for name in USAGE},
                "model": run.model,
                "fingerprint": run.fingerprint,
            }


def check_checkpoint(reading: Reading[InputRow], checked: Preflight) -> None:
    planned = set(checked.plan.task_ids)
    for row in reading:
        if "fingerprint" not in row.extra:
            raise UserError(f"{reading.name} is no checkpoint. `import_run` takes other answers.")
        if row.extra["fingerprint"] != checked.fingerprint or row.task_id not in planned:
            cause = "its fingerprint differs: it was made with another plan, prompt or model."
            raise InputError([Problem(reading.name, row.row, cause)])


def replay(
    *, run: Run, reading: Reading[InputRow], checked: Preflight, progress: Progress = SILENT
) -> None:
    """Keep the checkpoint's answers to the tasks that the run has none for."""
    plan, answered = checked.plan, answered_tasks(run)
    wanted = {t.task_id: at for at, t in enumerate(plan.tickets) if t.pk not in answered}
    positions = (wanted[row.task_id] for row in reading if row.task_id in wanted)
    rows = (row for row in reading if row.task_id in wanted)
    progress.stage(f"Replaying {reading.name}", len(reading))
    for question, row in zip(questions_of(plan, checked.candidate, positions), rows, strict=True):
        save_reply(run, question, _reply(row))
        progress.advance()


def _reply(row: InputRow) -> Reply:
    finish_reason, error, model = (str(row.extra.get(name) or "") for name in NOTES)
    usage: dict[str, Any] = {name: row.extra.get(name) for name in USAGE}
    status = cast(Status, row.status)
    return Reply(
        row.response,
        status,
        finish_reason,
        raw={"model": model},
        contexts=row.contexts,
        error=error,
        **usage,
    )
