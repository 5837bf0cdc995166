"""Which dataset a run's file belongs to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count, islice

from django.db.models import Count, Q

from capbench_site.core.errors import UserError
from capbench_site.core.names import LONGEST_NAME, clean_name
from datasets.reading import InputError, InputRow, Purpose, Reading
from datasets.tasks.matching import datasets_with_exactly
from datasets.tasks.models import Dataset, Task
from datasets.tasks.state import question_key
from evaluation.runs.models import Run

Read = Callable[[Purpose], Reading[InputRow]]

_QUESTIONS_TRIED = 100


@dataclass(frozen=True)
class Destination:
    reading: Reading[InputRow]
    dataset: Dataset | None  # None: the file's own tasks make a new one
    name: str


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
    named = Run.objects.filter(Q(name=run_name) | Q(group=run_name))
    earlier = named.filter(origin__sha256=reading.digest).first()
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


def overlap_notice(rows: Iterable[InputRow]) -> str:
    """For a file that is about to make a dataset, though one here has its first questions."""
    keys = {question_key(row.input_text) for row in islice(rows, _QUESTIONS_TRIED)}
    tasks = Task.objects.filter(dataset__in=Dataset.published.all(), question_key__in=keys)
    shared = tasks.values_list("dataset__name").annotate(n=Count("question_key", distinct=True))
    name, count = shared.order_by("-n", "dataset").first() or ("", 0)
    if 2 * count < max(1, len(keys)):
        return ""
    return (
        f"{count} of its first {len(keys)} questions are in the dataset {name!r}. Unless a run has "
        "exactly a dataset's tasks, it makes a new one, and the two share no reviews. To join "
        f"{name!r}, choose it as the dataset. By command, that is --dataset NAME."
    )


def _free_name(name: str) -> str:
    names = (name if n == 1 else f"{name[: LONGEST_NAME - 8]}-{n}" for n in count(1))
    return next(free for free in names if not Dataset.published.filter(name=free).exists())
