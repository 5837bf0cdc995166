"""A scorecard's aspects as controls with keys, and marks in words."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from review.ledger.marks.standing import Mark
from review.ledger.scorecards.aspects import Aspect
from review.ledger.scorecards.cards import REASONS, Card
from review.ledger.scorecards.values import cell_for

KEYS = "123456789"
SPAN_WORDS = 80


@dataclass(frozen=True)
class Choice:
    label: str
    value: str  # as JSON; empty for "none applies"
    key: str


def choices_of(aspect: Aspect, card: Card) -> list[Choice]:
    """A scale of whole numbers is answered by those very digits, and the rest by their places."""
    labelled: list[tuple[Any, str]] = [(value, str(value)) for value in aspect.values]
    if aspect.kind == "yes_no":
        labelled = [(True, "Yes"), (False, "No")]
    elif aspect.name == REASONS.name:
        labelled = list(card.reasons)
    keys = list(KEYS)
    if aspect.kind == "scale" and set(aspect.values) <= set(range(11)):
        keys = ["" if v == 10 and 0 in aspect.values else str(v % 10) for v in aspect.values]
    choices = [
        Choice(label, json.dumps(value), keys[at] if at < len(keys) else "")
        for at, (value, label) in enumerate(labelled)
    ]
    can_be_none = aspect.kind in ("any_of", "spans") and aspect.name != REASONS.name
    return [*choices, Choice("None", "", "0")] if can_be_none else choices


def in_words(marks: Iterable[Mark], response: str) -> list[Mark]:
    return [mark | {"words": _words(mark["value"], response)} for mark in marks]


def _words(value: Any, response: str) -> str:
    if not isinstance(value, list) or not value:
        return str(cell_for(value))
    return "; ".join(one if isinstance(one, str) else _span(one, response) for one in value)


def _span(span: dict[str, Any], response: str) -> str:
    text = response[span["start"] : span["end"]]
    return f"{span['label']}: “{text[:SPAN_WORDS]}{'…' * (len(text) > SPAN_WORDS)}”"
