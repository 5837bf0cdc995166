"""A different date, number or unit."""

import re

from ..matching.dates import dates, is_year, periods
from ..matching.lexicon import DIMENSIONS, UNITS
from ..matching.match import SHORT, Match
from ..matching.terms import number, terms
from ..text import Text
from .base import FIRM, SOFT, Conflict, quoted

_COMPATIBLE = ({"lb", "£"}, {"°", "celsius"}, {"°", "fahrenheit"}, {"°", "kelvin"})
_COUNTED = re.compile(r" how mani (\S+)")  # in stems
_READ = 200  # of an answer's numbers
_ASKED_UNIT = re.compile(r" (?:how many|in|into)(?: degrees| °)? (\S+)")


def different_date(match: Match) -> Conflict | None:
    reference, text = match.reference, match.answer.text
    if not (match.terms.numbers or match.missing):
        return None
    if len(reference.tokens) > SHORT or not (wanted := dates(reference)) or periods(reference):
        return None
    asked = {date[:3] for date in dates(match.answer.question)}
    ours = [date[:3] for date in wanted]
    given = [date for date in dates(text) if date[:3] not in asked or date[:3] in ours]
    for date in wanted:
        alike = [d for d in given if (d.year and date.year) or (d.month and date.month)]
        if date.month and any(d.month and d.year == date.year for d in alike):
            alike = [d for d in alike if d.month]  # a bare year does not mend a wrong day
        if alike and date[:3] not in asked and not any(map(date.agrees, alike)):
            other = max(alike, key=lambda d: (d.year == date.year, d.month == date.month))
            return Conflict(
                f"It gives {quoted(text, other.first, other.last)} where the reference has "
                f"{quoted(reference, date.first, date.last)}.",
                SOFT if other.year == date.year else FIRM,
            )
    return None


def different_number(match: Match) -> Conflict | None:
    read, answer = match.terms, match.answer
    if not read.numbers or len(read.keys) > SHORT:
        return None
    dated = {at for date in dates(match.reference) for at in range(date.first, date.last + 1)}
    missing = [at for at in read.numbers if at in match.missing and at not in dated]
    others = [at for at in answer.terms.numbers if answer.terms.keys[at] not in read.present][
        :_READ
    ]
    if not missing or not others or _restated(match) or within_period(match):
        return None
    for ours in missing:
        foreign = [at for at in others if _same_slot(match, ours, at)]
        if not foreign and len(match.wanted) <= 2 * len(read.numbers):
            foreign = [at for at in others if _is_stated(match, at)]
        if foreign:
            return Conflict(
                f"It gives {_quantity(answer.text, foreign[0])} where the reference has "
                f"{_quantity(match.reference, ours)}."
            )
    return None


def different_unit(match: Match) -> Conflict | None:
    read, answer = match.terms, match.answer
    if len(read.keys) > SHORT:
        return None
    for ours in read.numbers:
        places = answer.places(read.keys[ours])
        given = [(at, answer.terms.units[at]) for at in places if at in answer.terms.units]
        if not given:
            if noun := _other_noun(match, ours, places):
                return Conflict(
                    f"It gives {noun}, but the unit should be {read.units[ours]}.", SOFT
                )
            continue
        unit = read.units.get(ours) or _implied_unit(match, ours, given[0][1])
        if unit and not any({unit, other} in ({unit}, *_COMPATIBLE) for _, other in given):
            return Conflict(
                f"It gives {_quantity(answer.text, given[0][0])}, but the unit should be {unit}."
            )
    return None


def wider_number(match: Match) -> Conflict | None:
    """As "5-6" for 6, or "9:30" for 9: the number stands only inside a range or a time."""
    read, answer = match.terms, match.answer
    if len(read.numbers) != 1 or len(match.content) > 2 or len(answer.terms.numbers) < 2:
        return None
    wanted, text = read.keys[read.numbers[0]], answer.text
    places = answer.places(wanted)[:20]
    if is_year(wanted) or dates(match.reference):  # people take "1998-99" for 1998
        return None
    if places and all(_pronoun(text, at) for at in places) and answer.terms.numbers[0] < places[0]:
        return Conflict(f"It gives {_quantity(text, answer.terms.numbers[0])}.", SOFT)
    spans = [_wider(match, at) for at in places]
    if spans and all(spans) and spans[0]:
        return Conflict(f"It gives {quoted(text, *spans[0])}, not just {wanted}.", SOFT)
    return None


def other_count(match: Match) -> Conflict | None:
    """As "one heart and three brains", asked how many hearts."""
    answer, read = match.answer, match.answer.terms
    if len(match.terms.keys) != 1 or not match.terms.numbers or len(read.numbers) < 2:
        return None
    asked = _COUNTED.search(terms(answer.question).padded)
    ours = answer.places(match.terms.keys[0])
    if not asked or len(ours) != 1 or len(read.numbers) > 3:
        return None
    noun = ours[0] + 1
    if noun not in answer.own_words or answer.text.before(noun) != " " or ours[0] in read.units:
        return None
    if not answer.text.tokens[noun].endswith("s") or noun + 1 in answer.places(asked[1]):
        return None
    for at in read.numbers:
        if read.keys[at + 1 : at + 2] == [asked[1]] and read.keys[at] not in answer.asked:
            return Conflict(f"It gives {quoted(answer.text, at, at + 1)}.", SOFT)
    return None


def _pronoun(text: Text, at: int) -> bool:
    following = text.tokens[at + 1 : at + 2]
    return text.written(at, at).lower() == "one" and following in (["is"], ["of"], ["was"])


def _wider(match: Match, at: int) -> tuple[int, int] | None:
    text, read = match.answer.text, match.answer.terms
    for low, high in ((at - 1, at), (at, at + 1), (at - 2, at), (at, at + 2)):
        if low in read.numbers and high in read.numbers:
            words, gap = text.tokens[low + 1 : high], text.before(high)
            between = words == ["and"] and text.tokens[low - 1] == "between"
            rising = number(read.keys[low]) < number(read.keys[high])
            if (not words and gap == ":") or (rising and (between or (not words and gap == "-"))):
                return low, high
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


def _other_noun(match: Match, ours: int, places: list[int]) -> str:
    """As "50 tablets" for "50 mg"."""
    answer, unit = match.answer, match.terms.units.get(ours)
    if not unit or len(places) != 1 or unit in answer.terms.present or unit in ("ad", "bc"):
        return ""
    after = places[0] + 1
    if after not in answer.own_words or answer.text.before(after) not in ("", " "):
        return ""
    plural = answer.text.tokens[after].endswith("s") or not answer.text.before(after)
    return (
        quoted(answer.text, after - 1, after) if plural and answer.terms.keys[after] != "°" else ""
    )


def _implied_unit(match: Match, ours: int, given: str) -> str | None:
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
