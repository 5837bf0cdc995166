"""Dates, and the periods that a reference can name."""

import re
from typing import NamedTuple

from ..text import Text, once_per_text
from .lexicon import MONTHS
from .terms import number, terms

_MONTHS = frozenset(MONTHS.values())
_DECADE = re.compile(r"(\d{3,4})s")
_RANGE_WORDS = (["to"], ["and"], ["until"], ["through"])


class Date(NamedTuple):
    year: str  # "" where it is not given
    month: str
    day: str
    first: int
    last: int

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
    found = []
    if not _MONTHS.isdisjoint(read.present):
        months = (at for at, key in enumerate(read.keys) if key in _MONTHS)
        found = [date for at in months if (date := _around(text, at))]
    taken = {date.last for date in found}
    for at in read.numbers:
        unit = read.units.get(at)
        year = unit in ("ad", "bc") or (unit is None and is_year(read.keys[at]))
        if year and at not in taken and read.keys[at].isdigit():
            found.append(Date(read.keys[at], "", "", at, at))
    return found


def _around(text: Text, month: int) -> Date | None:
    keys = terms(text).keys

    def key(at: int) -> str:
        return keys[at] if 0 <= at < len(keys) else ""

    first = last = month
    day = year = ""
    lead = month - 2 if key(month - 1) == "of" else month - 1
    if _is_day(key(lead)) and text.before(month).strip() in ("", ".", "-"):
        day, first = key(lead), lead
    elif _is_day(key(month + 1)):
        day, last = key(month + 1), month + 1
    tail = last + 2 if key(last + 1) == "of" else last + 1
    if key(tail).isdigit() and len(key(tail)) in (3, 4):
        year, last = key(tail), tail
    if not (day or year) and keys[month] in ("may", "march") and len(keys) > 3:
        return None  # more likely the verb
    return Date(year, keys[month], day, first, last)


@once_per_text
def periods(text: Text) -> list[tuple[float, float]]:
    """Each range, decade and century in the text, as its least and greatest value."""
    read, found = terms(text), []
    keys = read.keys
    for key in read.present:
        if key[-1] == "s" and (decade := _DECADE.fullmatch(key)):
            found.append((float(decade[1]), float(decade[1]) + (99 if key[-3] == "0" else 9)))
    for at in read.numbers:
        if read.units.get(at) == "century":
            found.append((number(keys[at]) * 100 - 100, number(keys[at]) * 100))
    for low, high in zip(read.numbers, read.numbers[1:], strict=False):
        between = text.tokens[low + 1 : high]
        dashed = not between and text.before(high).strip() in ("-", "—")
        worded = between in _RANGE_WORDS and (between != ["and"] or "between" in read.present)
        if (dashed or worded) and number(keys[low]) < number(keys[high]):
            found.append((number(keys[low]), number(keys[high])))
    return found
