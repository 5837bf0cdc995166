"""Marks in a file: a column for each aspect, by its name."""

from collections.abc import Iterable, Mapping
from typing import Any

from review.ledger.marks.figures import number_of, values_of
from review.ledger.scorecards.cards import Card
from review.ledger.scorecards.values import cell_for


def cells_of(card: Card, marks: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """For a sheet: each aspect's mean, or what people chose or wrote."""
    counted, cells = list(marks), {}
    for aspect in card.aspects:
        said = dict.fromkeys(str(cell_for(value)) for value in values_of(aspect, counted))
        cells[aspect.name] = number_of(aspect, counted) if aspect.is_numeric else "\n".join(said)
    return cells
