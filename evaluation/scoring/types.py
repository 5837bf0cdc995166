"""What goes into scoring, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

DOUBTFUL = 0.2  # the priority from which a result deserves a person's attention
SUREST = 0.999  # no chance is higher, or lower than what this leaves
NO_REFERENCE = "no_reference"  # the profile in an open task's score


class ScoringError(ValueError):
    """Scoring cannot go on; the message says how to mend it."""


class _Sent:
    """Goes to another process as its values. A frozen dataclass's own pickling is far slower."""

    __slots__: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), attrgetter(*self.__slots__)(self)


@dataclass(frozen=True, slots=True)
class Case(_Sent):
    """One answer to one task."""

    input_text: str
    response: str | None  # None is a failed call: unscored, not wrong
    expected_output: str = ""  # with choices: the key, as a letter or the option's text
    references: tuple[str, ...] = ()  # further accepted answers; with choices, further keys
    incorrect_references: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    facts: str = ""
    profile: str = ""  # the task's own `metadata.scoring_profile`
    messages: tuple[Mapping[str, Any], ...] = ()  # the conversation, up to and with `input_text`
    contexts: tuple[str, ...] = ()  # the passages that were retrieved for this answer
    columns: Mapping[str, Any] = field(default_factory=dict)  # where `metric_columns` are found

    @property
    def conversation(self) -> str:
        """All that was said before the answer, as text."""
        if len(self.messages) < 2:
            return self.input_text
        return "\n".join(
            f"{turn.get('role')}: {turn.get('content') or ''}" for turn in self.messages
        )


@dataclass(frozen=True, slots=True)
class Score(_Sent):
    profile: str
    score: float | None
    passed: bool | None  # None: unscored, or an open task's
    p_correct: float | None
    priority: float
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    option: str | None = None
    flags: tuple[str, ...] = ()
    explanation: Mapping[str, Any] = field(default_factory=dict)  # plain JSON


@dataclass(frozen=True, slots=True)
class Grounded:
    """An answer beside its passages."""

    groundedness: float
    claims: int
    sentences: list[dict[str, Any]]  # as the explanation lists them
    contradicted: list[str]  # the claims that a passage contradicts
    unsupported: list[str]
