"""Scores from elsewhere: a row's own numeric columns, as metrics."""

import math
from contextlib import suppress

from ..comparison import Comparison
from .base import Values


def given_metrics(comparison: Comparison) -> Values:
    columns = comparison.case.columns
    return {name: as_number(columns.get(name)) for name in comparison.config.metric_columns}


def as_number(value: object) -> float | None:
    """A sheet gives its numbers as text. None for a cell that holds none."""
    if isinstance(value, str):
        text = value.strip().lower()
        value = {"true": 1, "false": 0}.get(text, text)
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(number := float(value)):  # type: ignore[arg-type]
            return number
    return None
