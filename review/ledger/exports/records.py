"""What a result row is made from, read as plain values: models would cost most of an export."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from capbench_site.core.bulk import BATCH, values_in_order
from datasets.tasks.selectors import revise, sources_of
from datasets.tasks.state import TaskState
from evaluation.runs.models import Run
from review.ledger.verdicts.models import Verdict


class Record(NamedTuple):
    position: int
    pk: int
    task_id: int
    version: int
    value: str
    source: str
    critical: bool
    origin_id: int | None
    response: str | None
    status: str
    answer_key: str
    passages_key: str
    replied_in_messages: bool
    prompt_tokens: int | None
    completion_tokens: int | None
    latency_ms: int | None
    metadata: dict[str, Any]
    contexts: list[str]
    steps: list[dict[str, Any]]
    profile: str
    score: float | None
    passed: bool | None
    p_correct: float | None
    priority: float
    option: str | None
    metrics: dict[str, Any]
    flags: list[str]


_OF_RESULT, _OF_SCORE = Record._fields.index("response"), Record._fields.index("profile")
_PATHS = (
    *Record._fields[:_OF_RESULT],
    *(f"result__{name}" for name in Record._fields[_OF_RESULT:_OF_SCORE]),
    *(f"score__{name}" for name in Record._fields[_OF_SCORE:]),
)
_of_models = attrgetter(*(path.replace("__", ".") for path in _PATHS))


def record_of(verdict: Verdict) -> Record:
    return Record(*_of_models(verdict))


def records_in(run: Run) -> Iterator[list[tuple[Record, TaskState]]]:
    """Each with its task as it was scored."""
    for batch in values_in_order(Verdict.objects.filter(run=run), *_PATHS, size=BATCH):
        records = list(map(Record._make, batch))
        states = {}
        for version in {record.version for record in records}:
            task_pks = [record.task_id for record in records if record.version == version]
            states.update(revise(sources_of(task_pks), version))
        yield [(record, states[record.task_id]) for record in records]
