"""What the reader hands to the rest of CapBench, whatever the file looked like."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from capbench_site.core.errors import UserError

PROBLEMS_SHOWN = 50
OPEN_MARK = "open_task"  # in an exported row's metadata: its reference is missing on purpose


class Purpose(StrEnum):
    TASKS = "tasks"  # a question and a reference in every row
    RUN = "run"  # those, and a response
    RESPONSES = "responses"  # a response, and an id or a question: the dataset exists
    DECISIONS = "decisions"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    mapping: Mapping[str, str] = field(default_factory=dict)  # field -> column
    sheet: str | None = None
    key_base: int | None = None  # whether a numeric key counts options from 0 or from 1
    encoding: str | None = None
    skip_bad_rows: bool = False
    keys_as_text: bool = False  # a numeric key is an option's own text, not its position
    repeated_ids: bool = False  # allow them, where nothing is stored by id
    logs: bool = False  # a row may lack a reference
    aspects: tuple[str, ...] = ()  # the columns of marks that a file of decisions may have


DEFAULT_OPTIONS = ReadOptions()


@dataclass(slots=True)  # never changed; frozen, it would take four times as long to make
class InputRow:
    """A task, and in a run's file one answer to it."""

    row: int  # as the user's editor counts it
    task_id: str  # made from the question and options where the file has none
    id_given: bool = True
    input_text: str = ""
    expected_output: str = ""  # with choices: the key's letter, or its own text if it is no option
    references: tuple[str, ...] = ()
    incorrect_references: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    facts: str = ""  # <OR> separates variants, <AND> facts
    context: str = ""
    category: str = ""
    subcategory: str = ""
    capability: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)  # columns that no field claims
    # The conversation up to and with the user's last turn, which is `input_text`.
    messages: tuple[Mapping[str, Any], ...] = ()
    contexts: tuple[str, ...] = ()  # the passages that were retrieved for this answer
    steps: tuple[Mapping[str, Any], ...] = ()  # messages between the last turn and the response
    replied_in_messages: bool = False  # the response came as the last of the messages
    response: str | None = None  # "" is an empty answer; None is no answer at all
    status: str = "ok"  # or failed, truncated, filtered
    run: str = ""  # which run, in a file that holds several


@dataclass(frozen=True, slots=True)
class DecisionRow:
    row: int
    task_id: str
    decision: str  # correct, incorrect, bad_task or unsure; empty where the row has only marks
    note: str = ""
    critical: bool = False
    extra: Mapping[str, Any] = field(default_factory=dict)
    better_answer: str = ""  # what the model should have said
    marks: Mapping[str, Any] = field(default_factory=dict)  # by aspect, as the cells have them


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    row: int | None
    cause: str

    def __str__(self) -> str:
        place = self.file if self.row is None else f"{self.file}, row {self.row}"
        return f"{place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Question:
    """Something that only the user can settle."""

    text: str
    field: str = ""  # for a column: the field that lacks one


class InputError(UserError):
    """A file that cannot be taken, with every reason found."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = tuple(problems)
        lines = [str(problem) for problem in self.problems[:PROBLEMS_SHOWN]]
        if len(self.problems) > PROBLEMS_SHOWN:
            lines.append(f"...and {len(self.problems) - PROBLEMS_SHOWN} more.")
        super().__init__("\n".join(lines))
