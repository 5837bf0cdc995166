"""Dates, and the periods that a reference can name."""

import re
from itertools import pairwise
from typing import NamedTuple

from ..text import Text, once_per_text
from .lexicon import MONTHS
from .terms import Terms, number, terms

_MONTHS = frozenset(MONTHS.values())
_DECADE = re.compile(r" (\d{3,4})s(?= )")
_RANGE_WORDS = ("to", "until", "through")


class Date(NamedTuple):
    year: str  # "" where it is not given
    month: str
    day: str
    first: int
    last: int

    def shares_a_part(self, other: "Date") -> bool:
        return bool((self.year and other.year) or (self.month and other.month))

    def agrees(self, other: "Date") -> bool:
        pairs = zip(self[:3], other[:3], strict=True)
        return all(ours == theirs or not ours or not theirs for ours, theirs in pairs)


def is_year(key: str) -> bool:
    return len(key) == 4 and "1000" <= key <= "2100" and key.isdigit()


def _is_day(key: str) -> bool:
    return len(key) <= 2 and key.isdigit() and 1 <= int(key) <= 31


@once_per_text
def dates(text: Text) -> list[Date]:
    read = terms(text)
    if not read.numbers and _MONTHS.isdisjoint(read.present):
        return []
    months = [at for at, key in enumerate(read.keys) if key in _MONTHS]
    found = [date for at in months if (date := _around(text, at))]
    taken = {date.last for date in found}
    years = (at for at in read.numbers if at not in taken and _is_bare_year(read, at))
    return found + [Date(read.keys[at], "", "", at, at) for at in years]


def _is_bare_year(read: Terms, at: int) -> bool:
    key, unit = read.keys[at], read.units.get(at)
    return is_year(key) if unit is None else unit in ("ad", "bc") and key.isdigit()


def _around(text: Text, month: int) -> Date | None:
    keys = terms(text).keys

    def key(at: int) -> str:
        return keys[at] if 0 <= at < len(keys) else ""

    first = last = month
    day = year = ""
    lead = month - 1 - (key(month - 1) == "of")
    if _is_day(key(lead)) and text.before(month).strip() in ("", ".", "-"):
        day, first = key(lead), lead
    elif _is_day(key(month + 1)):
        day, last = key(month + 1), month + 1
    tail = last + 1 + (key(last + 1) == "of")
    if key(tail).isdigit() and len(key(tail)) in (3, 4):
        year, last = key(tail), tail
    if not (day or year) and keys[month] in ("may", "march") and len(keys) > 3:
        return None  # more likely the verb
    return Date(year, keys[month], day, first, last)


@once_per_text
def periods(text: Text) -> list[tuple[float, float]]:
    """Each range, decade and century in the text, as its least and greatest value."""
    read = terms(text)
    found = [
        (float(decade[1]), float(decade[1]) + (99 if decade[1].endswith("00") else 9))
        for decade in _DECADE.finditer(read.padded)
    ]
    values = {at: number(read.keys[at]) for at in read.numbers}
    for at, unit in read.units.items():
        if unit == "century":
            found.append((values[at] * 100 - 100, values[at] * 100))
    for low, high in pairwise(read.numbers):
        if values[low] < values[high] and is_range(text, low, high):
            found.append((values[low], values[high]))
    return found


def is_range(text: Text, low: int, high: int) -> bool:
    """Whether a dash, "to" or the like stands between two numbers."""
    if high == low + 1:
        return text.before(high).strip() in ("-", "—")
    word = text.tokens[low + 1] if high == low + 2 else ""
    return word in _RANGE_WORDS or (word == "and" and "between" in terms(text).present)
