"""What the lines of a bundle may hold. A checksum finds accidents; this finds the rest."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import orjson
from pydantic import AwareDatetime, BaseModel, Field, ValidationError, model_validator

from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from datasets.reading.limits import MAX_OPTIONS
from datasets.tasks.rows import quality_flags_from
from datasets.tasks.state import LISTS, TaskState
from evaluation.runs.models import Result
from review.custody.bundles.container import MOST_TASKS, BadBundle, lines_of
from review.ledger.decisions.models import Decision, Reason, Ruling
from review.ledger.verdicts.models import Source, Value

Count = Annotated[int, Field(ge=0, lt=2**31)]
Rate = Annotated[float, Field(ge=-1e-6, le=1 + 1e-6)]
Label = Annotated[str, Field(min_length=1, max_length=300)]
R = TypeVar("R", bound=BaseModel)

_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")  # PostgreSQL cannot store one


class Header(BaseModel):
    capbench_bundle: int
    release: Label
    dataset: Label
    description: str
    guidelines: str
    version: Count
    fingerprint: Label
    tasks: Annotated[int, Field(ge=1, le=MOST_TASKS)]
    baseline: Label
    model: str
    config: dict[str, Any]
    logs: bool = False
    scorecard: list[dict[str, Any]] = []
    shown_columns: list[str] = []
    tolerance: Rate | None = None


class Editable(BaseModel):
    expected_output: str
    references: list[str]
    incorrect_references: list[str]
    facts: str
    category: str
    subcategory: str
    capability: str
    metadata: dict[str, Any]
    quality_flags: dict[str, dict[str, Any]]

    @model_validator(mode="after")
    def _known_flags(self) -> Self:
        quality_flags_from(self.quality_flags)
        return self


class ImportedTask(Editable):
    task_id: Label
    input_text: str
    choices: Annotated[list[str], Field(max_length=MAX_OPTIONS)]
    context: str
    messages: list[dict[str, Any]] = []

    @property
    def state(self) -> TaskState:
        fields: dict[str, Any] = {name: tuple(v) if name in LISTS else v for name, v in self}
        return TaskState(**fields)


class Said(BaseModel):
    kind: Decision.Kind
    by: Label
    at: AwareDatetime
    decision: Literal["correct", "incorrect", "bad_task", "unsure"]
    critical: bool
    reasons: list[Reason]
    confidence: Rate | None
    blind: bool
    aided: bool = False
    better_answer: str = ""
    with_passages: bool = False  # made while the task had no reference

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.critical and self.decision != Ruling.INCORRECT:
            raise UserError("Only an incorrect answer can be critical.")
        if self.kind != Decision.Kind.JUDGE:
            clean_name(self.by, "reviewer")
        return self


class Answer(BaseModel):
    response: str | None
    status: Result.Status
    contexts: list[str] = []
    decisions: list[Said]


class DecidedAnswer(Answer):
    run: Label


class StoredScore(BaseModel):
    profile: Annotated[str, Field(max_length=60)]
    score: Rate | None
    passed: bool | None
    p_correct: Rate | None
    priority: Rate
    option: Annotated[str, Field(max_length=MAX_OPTIONS)] | None
    metrics: dict[str, Any]
    flags: list[Annotated[str, Field(pattern=r"^\w+$")]]
    explanation: dict[str, Any]


class BaselineAnswer(Answer):
    position: Count
    prompt_tokens: Count | None
    completion_tokens: Count | None
    latency_ms: Count | None
    metadata: dict[str, Any]
    steps: list[dict[str, Any]] = []
    replied_in_messages: bool = False
    score: StoredScore
    verdict: Value
    verdict_source: Source


class TaskLine(BaseModel):
    task: ImportedTask
    revision: Editable | None


class Line(TaskLine):
    baseline: BaselineAnswer | None
    decided: list[DecidedAnswer]


def header_of(path: Path) -> Header:
    return _parsed(Header, path, *next(lines_of(path)))


def each_line(path: Path, shape: type[R]) -> Iterator[tuple[int, R]]:
    lines = lines_of(path)
    next(lines)
    return ((number, _parsed(shape, path, number, line)) for number, line in lines)


def _parsed(shape: type[R], path: Path, number: int, line: bytes) -> R:
    try:
        if b"\\u0000" in line and _NUL.search(line):
            raise UserError("it holds a NUL character")
        return shape.model_validate(orjson.loads(line))
    except orjson.JSONDecodeError:
        raise BadBundle(path, "this is not JSON", number) from None
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the line"
        raise BadBundle(path, f"{field}: {first['msg']}", number) from None
    except UserError as error:
        raise BadBundle(path, str(error).rstrip("."), number) from None
