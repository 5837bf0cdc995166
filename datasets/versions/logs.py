"""A log's new questions join its dataset, in a version of their own. The draft is not touched."""

from collections.abc import Iterator
from dataclasses import replace

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from capbench_site.core.progress import SILENT, Progress
from datasets.reading import InputRow, Reading
from datasets.reading.spools import Register, Spool
from datasets.tasks.matching import NewQuestion, match_rows
from datasets.tasks.models import Dataset
from datasets.tasks.rows import state_from
from datasets.tasks.selectors import tasks_in
from datasets.tasks.state import TaskState
from datasets.versions.publishing import sole_writer, write_version

SHARED_BY_TWINS = (
    "expected_output",
    "references",
    "incorrect_references",
    "facts",
    "quality_flags",
)


def add_logged_tasks(
    *, dataset: Dataset, reading: Reading[InputRow], by: User | None, progress: Progress = SILENT
) -> int:
    """How many joined. Afterwards `match_rows(…, logs=True)` finds a task for each of them."""
    with sole_writer(dataset):
        new = Spool()
        for state in _new_states(dataset, reading):
            new.append(state)
        if len(new):
            progress.stage("Adding new questions", len(new))
            write_version(
                dataset=dataset,
                added=new,
                note=f"New questions from {reading.name}",
                origin={"files": [{"name": reading.name, "sha256": reading.digest}]},
                by=by,
                progress=progress,
            )
    return len(new)


def _new_states(dataset: Dataset, reading: Reading[InputRow]) -> Iterator[TaskState]:
    found = match_rows(dataset, reading, logs=True)
    brought, named = Register(), Register()
    for batch in batches(one for one in found if isinstance(one, NewQuestion)):
        ids = [one.given.task_id for one in batch]
        taken = set(tasks_in(dataset).filter(task_id__in=ids).values_list("task_id", flat=True))
        for one in batch:
            state = _state_of(one)
            # A file of several runs gives each task once for each.
            key = state.task_id if one.given.id_given else f"{state.task_id} {state.context}"
            if brought.get(key) is None:
                brought.set(key, 1)
                # A made id says nothing of the context, so an earlier week may have used it.
                if state.task_id in taken or named.get(state.task_id):
                    state = replace(
                        state, task_id=f"{state.task_id}~{dataset.version + 1}.{one.row}"
                    )
                named.set(state.task_id, 1)
                yield state


def _state_of(new: NewQuestion) -> TaskState:
    """A question that is asked again starts with what review has learnt about it."""
    state = state_from(new.given, keep_extra=False)
    if not (new.twin and state.is_open):
        return state
    return state.edited({name: getattr(new.twin, name) for name in SHARED_BY_TWINS})
