"""From a column's cells to its slices. No Django."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Cell = str | float | bool | None

NONE, OTHER = "(none)", "(other)"
MOST_SLICES = 1000
FEW_NUMBERS = 10  # up to this many different ones, each is a slice
BINS = 5
_LONGEST = 200
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")
_AN_ID = re.compile(r"(?i:(^|[\W_])(id|code|index|idx|no))$|[a-z]I[dD]$")


def cell_of(value: Any) -> Cell:
    if isinstance(value, list):
        value = ", ".join(
            sorted(label_of(cell) for cell in map(cell_of, value) if cell is not None)
        )
    if isinstance(value, str):
        return value.strip()[:_LONGEST] or None
    return value if isinstance(value, int | float) and math.isfinite(value) else None


def label_of(value: Cell) -> str:
    """As it stands on a page and in an address."""
    return value if isinstance(value, str) else json.dumps(value)


def is_unique(name: str, cells: Sequence[Cell]) -> bool:
    """Whether nearly each result would be a slice of its own."""
    sizes = Counter(cell for cell in cells if cell is not None)
    if _is_measure(name, sizes):
        return False
    return len(sizes) >= max(5, 0.9 * sizes.total()) or len(sizes) > max(50, sizes.total() / 2)


def slices_of(name: str, cells: Sequence[Cell]) -> tuple[list[Cell], np.ndarray]:
    """Each slice's value, in the order in which to list them, and each cell's slice."""
    sizes = Counter(cell for cell in cells if cell is not None)
    values, code_of = (_bins if _is_measure(name, sizes) else _kinds)(sizes)
    if sizes.total() < len(cells):
        values += [NONE] * (NONE not in values)
        code_of[None] = values.index(NONE)
    return values, np.fromiter(map(code_of.__getitem__, cells), np.uint16, len(cells))


def _is_number(cell: Cell) -> bool:
    """A spreadsheet saved as CSV gives its numbers as text. 007 is a name."""
    return bool(_NUMBER.fullmatch(cell)) if isinstance(cell, str) else not isinstance(cell, bool)


def _is_measure(name: str, sizes: Counter[Any]) -> bool:
    if len(sizes) <= FEW_NUMBERS or _AN_ID.search(name) or not all(map(_is_number, sizes)):
        return False
    numbers = sorted(map(float, sizes))
    counts_the_rows = sizes.total() == len(sizes) and numbers[0] in (0, 1)
    return not (counts_the_rows and all(b - a == 1 for a, b in pairwise(numbers)))


def _kinds(sizes: Counter[Any]) -> tuple[list[Cell], dict[Cell, int]]:
    """3 and "3" are one slice, since an address cannot tell them apart."""
    named: dict[str, Cell] = {}
    for cell, _ in sizes.most_common(MOST_SLICES):
        named.setdefault(label_of(cell), cell)
    by_size = all(map(_is_number, sizes))
    labels = sorted(named, key=float if by_size else str.casefold)
    if len(sizes) > MOST_SLICES and OTHER not in named:
        labels.append(OTHER)
    codes = {label: code for code, label in enumerate(labels)}
    code_of = {cell: codes.get(label_of(cell), codes.get(OTHER, 0)) for cell in sizes}
    return [named.get(label, label) for label in labels], code_of


def _bins(sizes: Counter[Any]) -> tuple[list[Cell], dict[Cell, int]]:
    """Of about equal size, each named by the least and the greatest number in it."""
    import pandas as pd  # slow to load

    numbers = pd.Series([float(cell) for cell in sizes])
    _, edges = pd.qcut(numbers.repeat(list(sizes.values())), BINS, retbins=True, duplicates="drop")
    # A number that most cells share gets a bin of its own, and does not swallow the rest.
    bins = pd.cut(numbers, [-math.inf, *edges[len(edges) > BINS : -1], math.inf], labels=False)
    ends, codes = numbers.groupby(bins).agg(["min", "max"]), bins.rank(method="dense") - 1
    digits = next((d for d in (4, 7) if _tells_apart(ends.to_numpy().ravel(), d)), 17)
    values: list[Cell] = [
        " to ".join(dict.fromkeys(_short(end, digits) for end in pair)) for pair in ends.to_numpy()
    ]
    return values, dict(zip(sizes, codes.astype(int).tolist(), strict=True))


def _tells_apart(numbers: np.ndarray, digits: int) -> bool:
    return len({_short(number, digits) for number in numbers}) == len(set(numbers))


def _short(number: float, digits: int) -> str:
    return f"{number:.0f}" if float(number).is_integer() else f"{number:.{digits}g}"
