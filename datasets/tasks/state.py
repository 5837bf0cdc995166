"""A task as it stands in one version: its source, with the curators' changes over it."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from capbench_site.core.canonical import digest
from datasets.tasks.conversations import Message, conversation_key


class QualityFlag(StrEnum):
    EXCLUDE_FROM_SCORE = "exclude_from_score"
    TIME_SENSITIVE = "time_sensitive"
    AMBIGUOUS = "ambiguous"
    SOURCE_ANSWER_CONFIDENCE = "source_answer_confidence"


CONFIDENCES = ("high", "medium", "low")

# The question, its turns, options and context are never rewritten: a new task replaces them.
EDITABLE = (
    "expected_output",
    "references",
    "incorrect_references",
    "facts",
    "category",
    "subcategory",
    "capability",
    "metadata",
    "quality_flags",
)
LABELS = ("category", "subcategory", "capability")
LISTS = ("references", "incorrect_references", "choices", "messages")


def lettered(choices: Iterable[str]) -> dict[str, str]:
    return {chr(ord("A") + at): text for at, text in enumerate(choices)}


@dataclass(slots=True)  # never changed; frozen, it would take four times as long to make
class TaskState:
    task_id: str
    input_text: str
    expected_output: str
    references: tuple[str, ...]
    incorrect_references: tuple[str, ...]
    choices: tuple[str, ...]
    facts: str
    context: str
    category: str
    subcategory: str
    capability: str
    metadata: Mapping[str, Any]
    quality_flags: Mapping[str, Mapping[str, Any]]  # name -> {"value": ..., "reason": ...}
    messages: tuple[Message, ...] = ()  # as they came, up to and with the user's last turn
    came_open: bool = field(default=False, compare=False)  # so it may lose its references again

    @property
    def is_open(self) -> bool:
        """It has no reference yet, so only a person or a judge can rule on its answers."""
        return not (self.expected_output or any(self.references) or self.facts)

    @property
    def earlier_turns(self) -> tuple[Message, ...]:
        return self.messages[:-1]

    @property
    def conversation(self) -> str:
        """The same for the same earlier turns, and empty for none."""
        return conversation_key(self.messages)

    @property
    def excluded(self) -> bool:
        return QualityFlag.EXCLUDE_FROM_SCORE in self.quality_flags

    @property
    def source_dataset(self) -> str:
        return str(self.metadata.get("source_dataset") or "")

    @property
    def profile(self) -> str:
        return str(self.metadata.get("scoring_profile") or "")

    @property
    def accepted(self) -> tuple[str, ...]:
        """Every accepted answer, the main one first."""
        return tuple(
            text for text in dict.fromkeys((self.expected_output, *self.references)) if text
        )

    @property
    def options(self) -> dict[str, str]:
        return lettered(self.choices)

    def spelled(self, answer: str) -> str:
        """An answer, with the option that it stands for if it is a letter."""
        options = self.options
        if not all(key in options for key in answer.split("<AND>")):
            return answer
        return " and ".join(f"{key}. {options[key]}" for key in answer.split("<AND>"))

    @property
    def main_reference(self) -> str:
        return self.spelled(self.expected_output) or self.facts

    @property
    def digest(self) -> str:
        """Free-form metadata is left out: a spreadsheet would respell it."""
        return digest(
            [
                [self.task_id, self.input_text, self.choices, self.context],
                [self.accepted, self.incorrect_references, self.facts, self.quality_flags],
                [self.category, self.subcategory, self.capability],
                [self.source_dataset, self.profile],
                *filter(None, [self.conversation]),
            ]
        )

    def edited(self, fields: Mapping[str, Any]) -> "TaskState":
        values: dict[str, Any] = {
            name: tuple(value) if name in LISTS else value for name, value in fields.items()
        }
        return replace(self, **values)

    def opened(self) -> "TaskState":
        return replace(self, expected_output="", references=(), incorrect_references=(), facts="")

    def turns_ending_in(self, question: str) -> tuple[Message, ...]:
        """Its conversation, for a task that replaces it."""
        return (*self.earlier_turns, {"role": "user", "content": question}) if self.messages else ()

    def editable(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in EDITABLE}

    def as_row(self) -> dict[str, Any]:
        """The contract's input fields. Importing the row gives this state again."""
        flags = {"quality_flags": dict(self.quality_flags)} if self.quality_flags else {}
        return {
            "task_id": self.task_id,
            "input_text": self.input_text,
            "expected_output": self.expected_output,
            "references": list(self.references),
            "incorrect_references": list(self.incorrect_references),
            "choices": list(self.choices),
            "facts": self.facts,
            "context": self.context,
            "category": self.category,
            "subcategory": self.subcategory,
            "capability": self.capability,
            "metadata": {**self.metadata, **flags},
            **({"messages": list(self.messages)} if self.messages else {}),
        }


STORED = tuple(each.name for each in fields(TaskState) if each.compare)  # as columns of a task


def stored_state(values: Sequence[Any]) -> TaskState:
    """From the values of `STORED`, as the database gives them."""
    task_id, question, expected, references, incorrect, choices, facts, *rest, messages = values
    lists = tuple(references), tuple(incorrect), tuple(choices)
    came_open = not (expected or references or facts)
    state: Any = (task_id, question, expected, *lists, facts, *rest, tuple(messages), came_open)
    return TaskState(*state)


def plain_spacing(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def question_key(question: str) -> str:
    return hashlib.blake2b(plain_spacing(question).encode(), digest_size=12).hexdigest()


def answers_key(answers: Iterable[str]) -> frozenset[str]:
    return frozenset(map(plain_spacing, answers)) - {""}
