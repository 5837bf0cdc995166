"""What a result row is made from, read as plain values: models would cost most of an export."""

import json
from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from datasets.tasks.models import Revision, Task
from datasets.tasks.selectors import states_of
from datasets.tasks.state import LISTS, TaskState
from evaluation.runs.models import Run
from review.ledger.verdicts.models import Verdict

BATCH = 1000


class Record(NamedTuple):
    pk: int
    position: int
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
_TASK_PATHS = tuple(f"task__{field.name}" for field in fields(TaskState) if field.compare)
_of_models = attrgetter(*(path.replace("__", ".") for path in _PATHS))


def _users_json(text: str) -> Any:
    """orjson would round an integer of more than 64 bits."""
    return {} if text == "{}" else [] if text == "[]" else json.loads(text)


_READERS = {
    **dict.fromkeys(("result__metadata", "result__steps", "task__metadata"), _users_json),
    **dict.fromkeys(("result__contexts", "score__metrics", "score__flags"), orjson.loads),
    **{f"task__{name}": lambda text: tuple(orjson.loads(text)) for name in LISTS},
    "task__messages": lambda text: tuple(_users_json(text)),
    "task__quality_flags": _users_json,
}


def record_of(verdict: Verdict) -> Record:
    return Record(*_of_models(verdict))


def records_in(run: Run) -> Iterator[list[tuple[Record, TaskState]]]:
    """Each with its task as it was scored."""
    paths = (*_PATHS, *_TASK_PATHS)
    readers = [_READERS.get(path) for path in paths]
    chosen = [Cast(path, TextField()) if path in _READERS else path for path in paths]
    rows = Verdict.objects.filter(run=run).order_by("position").values_list(*chosen)
    after = -1
    while batch := list(rows.filter(position__gt=after)[:BATCH]):
        as_stored = zip(readers, zip(*batch, strict=True), strict=True)
        columns = [map(read, column) if read else column for read, column in as_stored]
        records = list(map(Record, *columns[: len(_PATHS)]))
        sources, revised = map(TaskState, *columns[len(_PATHS) :]), _revised(records)
        yield [(r, revised.get(r.pk, task)) for r, task in zip(records, sources, strict=True)]
        after = records[-1].position


def _revised(records: list[Record]) -> dict[int, TaskState]:
    """By result, for the few whose task has ever changed."""
    changed = Revision.objects.filter(task__in=[record.task_id for record in records])
    tasks = Task.objects.filter(pk__in=changed.values("task")).in_bulk()
    states = {}
    for version in {record.version for record in records if record.task_id in tasks}:
        some = {r.task_id: r.pk for r in records if r.version == version and r.task_id in tasks}
        by_task = states_of((tasks[pk] for pk in some), version)
        states.update({some[pk]: state for pk, state in by_task.items()})
    return states
