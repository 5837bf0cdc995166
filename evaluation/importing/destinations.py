"""Which dataset a run's file belongs to."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME, clean_name
from capbench_site.core.progress import Progress
from datasets.reading import InputError, InputRow, Purpose, Reading
from datasets.tasks.matching import datasets_with_exactly
from datasets.tasks.models import Dataset
from datasets.versions.importing import import_tasks
from evaluation.runs.models import Run

Read = Callable[[Purpose], Reading[InputRow]]


@dataclass(frozen=True)
class Destination:
    reading: Reading[InputRow]
    dataset: Dataset | None  # None: the file's own tasks make a new one
    name: str

    def dataset_made(self, skip_bad_rows: bool, by: User | None, progress: Progress) -> Dataset:
        if self.dataset:
            return self.dataset
        return import_tasks(
            readings=[self.reading],
            name=self.name,
            skip_bad_rows=skip_bad_rows,
            from_run=True,
            by=by,
            progress=progress,
        ).dataset


def find_destination(read: Read, *, run_name: str, dataset_name: str | None) -> Destination:
    if dataset_name:
        name = clean_name(dataset_name, "dataset")
        dataset = Dataset.published.filter(name=name).first()
        return Destination(read(Purpose.RESPONSES if dataset else Purpose.RUN), dataset, name)
    try:
        reading = read(Purpose.RUN)
    except InputError as error:
        return _for_bare_responses(read, error)
    # The same file again belongs where it went before, however that dataset has grown since.
    earlier = Run.objects.filter(name=run_name, origin__sha256=reading.digest).first()
    fitting = [earlier.dataset] if earlier else datasets_with_exactly(reading)
    if fitting:
        return Destination(reading, fitting[0], fitting[0].name)
    return Destination(reading, None, _free_name(run_name))


def _for_bare_responses(read: Read, refusal: InputError) -> Destination:
    """A file with no references can still join the one dataset that has just its tasks."""
    try:
        reading = read(Purpose.RESPONSES)
    except InputError:
        raise refusal from None
    has_references = any(row.expected_output or row.references for row in reading)
    fitting = [] if has_references else datasets_with_exactly(reading)
    if not fitting:
        raise refusal
    if len(fitting) > 1:
        names = ", ".join(dataset.name for dataset in fitting)
        raise UserError(f"{reading.name} fits several datasets ({names}). Say which one it is for.")
    return Destination(reading, fitting[0], fitting[0].name)


def _free_name(name: str) -> str:
    names = (name if n == 1 else f"{name[: LONGEST_NAME - 8]}-{n}" for n in count(1))
    return next(free for free in names if not Dataset.published.filter(name=free).exists())
