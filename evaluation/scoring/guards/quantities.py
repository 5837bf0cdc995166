"""A different date, number or unit."""

import re

from ..matching.clauses import quoted
from ..matching.dates import Date, dates, periods
from ..matching.lexicon import DIMENSIONS, UNITS, same_unit
from ..matching.match import SHORT, Match
from ..matching.terms import number, terms
from ..text import Text
from .base import FIRM, SOFT, Conflict

_READ = 200  # of an answer's numbers
_ASKED_UNIT = re.compile(r" (?:how many|in|into)(?: degrees| °)? (\S+)")


def different_date(match: Match) -> Conflict | None:
    reference = match.reference
    if len(reference.tokens) > SHORT or not (match.terms.numbers or match.missing):
        return None
    return _other_date(match) if dates(reference) and not periods(reference) else None


def _other_date(match: Match) -> Conflict | None:
    reference, text = match.reference, match.answer.text
    asked = {date[:3] for date in dates(match.answer.question)}
    others = asked - {date[:3] for date in dates(reference)}
    given = [date for date in dates(text)[:_READ] if date[:3] not in others]
    for date in dates(reference):
        if date[:3] not in asked and (other := _instead_of(date, given)):
            return Conflict(
                f"It gives {quoted(text, other.first, other.last)} where the reference has "
                f"{quoted(reference, date.first, date.last)}.",
                SOFT if other.year == date.year else FIRM,
                firm=True,
            )
    return None


def _instead_of(date: Date, given: list[Date]) -> Date | None:
    """The nearest of the dates that can be set beside this one, if none of them agrees."""
    alike = [each for each in given if date.shares_a_part(each)]
    if date.month and any(each.month and each.year == date.year for each in alike):
        alike = [each for each in alike if each.month]  # a bare year does not mend a wrong day
    if any(map(date.agrees, alike)):
        return None
    return max(alike, key=lambda d: (d.year == date.year, d.month == date.month), default=None)


def different_number(match: Match) -> Conflict | None:
    read, answer = match.terms, match.answer
    if not read.numbers or len(read.keys) > SHORT or _restated(match) or within_period(match):
        return None
    dated = {at for date in dates(match.reference) for at in range(date.first, date.last + 1)}
    for ours in sorted(set(read.numbers).intersection(match.missing) - dated):
        if (theirs := _in_place_of(match, ours)) is not None:
            return Conflict(
                f"It gives {_quantity(answer.text, theirs)} where the reference has "
                f"{_quantity(match.reference, ours)}.",
                firm=True,
            )
    return None


def _in_place_of(match: Match, ours: int) -> int | None:
    given = match.answer.terms
    others = [at for at in given.numbers[:_READ] if given.keys[at] not in match.terms.present]
    found = [at for at in others if _same_slot(match, ours, at)]
    if not found and len(match.wanted) <= 2 * len(match.terms.numbers):
        found = [at for at in others if _is_stated(match, at)]
    return next(iter(found), None)


def different_unit(match: Match) -> Conflict | None:
    for ours in match.terms.numbers if len(match.terms.keys) <= SHORT else ():
        units, places = match.answer.terms.units, match.answer.places(match.terms.keys[ours])
        given = [at for at in places if at in units]
        if not given:
            if found := _other_noun(match, ours, places):
                return found
            continue
        unit = match.terms.units.get(ours) or _implied_unit(match, units[given[0]])
        if unit and not any(same_unit(unit, units[at]) for at in given):
            said = _quantity(match.answer.text, given[0])
            return Conflict(f"It gives {said}, but the unit should be {unit}.", firm=True)
    return None


def within_period(match: Match) -> bool:
    """Whether the answer gives a value inside the reference's range, decade or century."""
    spans = periods(match.reference)
    if not spans:
        return False
    answer = match.answer
    if periods(answer.text) and len(match.terms.numbers) > 1:
        return False  # a range of its own must be the same range
    values = [number(answer.terms.keys[at]) for at in answer.terms.numbers if _is_stated(match, at)]
    return any(low <= value <= high for low, high in spans for value in values)


def _other_noun(match: Match, ours: int, places: list[int]) -> Conflict | None:
    """As "50 tablets" for "50 mg"."""
    answer, unit = match.answer, match.terms.units.get(ours, "ad")
    if len(places) != 1 or unit in answer.terms.present or unit in ("ad", "bc"):
        return None
    after = places[0] + 1
    gap = answer.text.before(after)
    if after not in answer.own_words or gap not in ("", " ") or answer.terms.keys[after] == "°":
        return None
    if gap and not answer.text.tokens[after].endswith("s"):
        return None
    said = quoted(answer.text, after - 1, after)
    return Conflict(f"It gives {said}, but the unit should be {unit}.", SOFT, firm=True)


def _implied_unit(match: Match, given: str) -> str | None:
    """For a bare number, the unit that the question asks for, if the answer's is of its kind."""
    if given == "bc" and "bc" not in match.answer.asked and len(match.terms.keys) == 1:
        return "ad"
    asked = (UNITS.get(word) for word in _ASKED_UNIT.findall(match.answer.question.padded))
    kin = [unit for unit in asked if unit and DIMENSIONS[unit] == DIMENSIONS[given]]
    return kin[0] if len(kin) == 1 and len(match.terms.keys) == 1 else None


def _restated(match: Match) -> bool:
    """ "100 °C (212 °F)" is met by either."""
    read = match.terms
    met = {read.units[at] for at in read.numbers if at in match.met and at in read.units}
    lacking = {read.units.get(at) for at in read.numbers if at in match.missing}
    aside = "(" in match.reference.clean or " or " in match.reference.padded
    return aside and bool(met) and not met & lacking


def _is_stated(match: Match, at: int) -> bool:
    answer = match.answer
    written = answer.text.written(at, at).lower()
    if written in ("one", "first") and len(answer.terms.keys) > 3:
        return False
    return answer.terms.keys[at] not in answer.asked or len(answer.terms.numbers) == 1


def _same_slot(match: Match, ours: int, theirs: int) -> bool:
    """Whether two numbers have the same telling word beside them."""
    wanted, given = match.terms.keys, match.answer.terms.keys
    return any(
        ours + side in match.content
        and 0 <= theirs + side < len(given)
        and wanted[ours + side] == given[theirs + side]
        for side in (-1, 1)
    )


def _quantity(text: Text, at: int) -> str:
    read = terms(text)
    unit = read.units.get(at)
    if unit and at and read.keys[at - 1] == unit:
        return quoted(text, at - 1, at)
    return quoted(text, at, read.keys.index(unit, at) if unit in read.keys[at : at + 3] else at)
