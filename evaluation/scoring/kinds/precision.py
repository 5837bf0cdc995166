"""A figure as it is written, and how well one stands for another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from ..matching.languages import has_decimal_comma
from ..matching.lexicon import same_unit
from ..matching.terms import terms
from ..numerals import SCALES, value_of
from ..text import Text, once_per_text
from .ruling import LIKELY, RIGHT, UNLIKELY

Number = Fraction | int  # most are whole, and fractions are slow
_SCALE = "|".join(SCALES)
_DIGITS = re.compile(r"\d(?:\.(\d+)|,(\d\d?)(?!\d))?(?:e([-+]?\d+))?(?![\d,.' ]?\d)", re.I)
_ASKED_SCALE = re.compile(
    rf"(?:\bin|\bmany|[$€£(]|\busd) ?(?:\S+ ){{0,2}}?({_SCALE})s\b|\bin (?:[^\s\d]+ )?({_SCALE})\b"
)
_ASKED_SHORT = re.compile(r"(?:\bin |\()(?:[$€£]|usd ?|eur ?|gbp ?)(k|mm?|mn|bn?)\b")
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_ASKS_ROUNDING = re.compile(r" (?:round|rounded|nearest|approximately|roughly|estimate) ")
_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d]|[.,]\d)")
_FALLS = re.compile(r"\b(?:decreas|declin|fell|fall|drop|down|loss|lost|shr[ai]nk|reduc|outflow)")
_MONEY = frozenset("$€£¥")
_MOST = 300  # figures that are read, from the end of a text


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    at: int  # its token
    written: str
    value: Number
    step: Number  # what one in its last digit is worth; 0 for a fraction, which is exact
    scale: int
    unit: str

    def times(self, factor: Number) -> "Figure":
        return replace(self, value=self.value * factor, step=_size(self.step * factor))


@dataclass(frozen=True, slots=True)
class Setting:
    """What the question and the dataset say of how figures are to be read."""

    scale: int  # 1,000,000 for "in millions"
    rounds: bool
    decimal_comma: bool
    asked: frozenset[Number]
    tolerance: float | None


@once_per_text
def figures_in(text: Text) -> list[Figure]:
    read, found = terms(text), []
    for at in read.numbers[-_MOST:]:
        token = text.tokens[at]
        if (value := int(token) if token.isdecimal() else value_of(token)) is not None:
            written = text.written(at, at)
            scale = SCALES.get(written.lower().rpartition(" ")[2].rpartition("-")[2], 1)
            found.append(
                Figure(at, written, value, _step(written) * scale, scale, read.units.get(at, ""))
            )
    return found


def _step(written: str) -> Number:
    digits = _DIGITS.search(written)
    if digits is None or "/" in written:
        return int(digits is None)
    power = int(digits[3] or 0) - len(digits[1] or digits[2] or "")
    return 10**power if power >= 0 else Fraction(1, 10**-power)


def setting_of(question: Text, answer: Text, tolerance: float | None) -> Setting:
    asking = question.clean[-2000:].lower()
    scale = 1
    if ("illion" in asking or "thousand" in asking) and (named := _ASKED_SCALE.search(asking)):
        scale = SCALES[named[1] or named[2]]
    elif short := _ASKED_SHORT.search(asking):
        scale = _SHORT_SCALES[short[1][0]]
    return Setting(
        scale,
        bool(_ASKS_ROUNDING.search(question.padded)),
        has_decimal_comma(question, answer),
        frozenset(figure.value for figure in figures_in(question)),
        tolerance,
    )


def agreement(wanted: Figure, given: Figure, text: Text, setting: Setting) -> float:
    """The chance that a person takes `given`, a figure of `text`, for `wanted`. 0 if not close."""
    if wanted.unit and given.unit and not same_unit(wanted.unit, given.unit):
        return 0.0
    if wanted.value < 0 < given.value and _is_a_fall(text, given):
        given = given.times(-1)
    elif given.value != wanted.value and given.value in setting.asked:
        return 0.0  # asked to round 3.14159, it only repeats it
    return max(
        min(most, _closeness(ours, theirs, setting))
        for one in (wanted, *_abroad(wanted, setting))
        for other in _abroad(given, setting)
        for ours, theirs, most in _readings(one, other, setting)
    )


def _is_a_fall(text: Text, figure: Figure) -> bool:
    """As "fell by 3%", or an accountant's "(3)"."""
    start, end = text.starts[figure.at], text.ends[figure.at]
    if text.clean[start - 1 : start] == "(" and ")" in text.clean[end : end + 2]:
        return True
    return bool(_FALLS.search(text.clean, max(0, start - 40), end + 15))


def _abroad(figure: Figure, setting: Setting) -> list[Figure]:
    """In German 1.500 is 1500, and 1,500 may be either that or one and a half."""
    mark = _AMBIGUOUS.search(figure.written) if setting.decimal_comma else None
    if mark is None:
        return [figure]
    return [figure.times(1000)] if mark[1] == "." else [figure, figure.times(Fraction(1, 1000))]


def _readings(
    wanted: Figure, given: Figure, setting: Setting
) -> Iterator[tuple[Figure, Figure, float]]:
    """The two on one scale, in each way that may be meant, with the most that it can earn."""
    if setting.scale > 1 and wanted.scale == 1:
        yield wanted.times(setting.scale), given, RIGHT
    elif setting.scale > 1 and given.scale == 1:
        yield wanted, given.times(setting.scale), RIGHT
    elif wanted.scale == 1 and given.unit in _MONEY and _size(wanted.value) >= 100:
        yield wanted.times(given.scale), given, LIKELY  # a filing's own scale, left unsaid
    yield wanted, given, RIGHT
    units = wanted.unit, given.unit
    if units == ("%", "") and given.step < 1:
        yield wanted, given.times(100), RIGHT
    elif units == ("", "%") and wanted.step < 1:
        yield wanted.times(100), given, RIGHT


def _closeness(wanted: Figure, given: Figure, setting: Setting) -> float:
    gap = _size(given.value - wanted.value)
    if not gap or (
        setting.tolerance and gap <= Fraction(str(setting.tolerance)) * _size(wanted.value)
    ):
        return RIGHT
    if setting.tolerance == 0 or gap > _size(wanted.value):
        return 0.0
    error, measured = float(gap / _size(wanted.value)), _is_measured(wanted, setting)
    if _rounds_to(given, wanted, setting):
        return RIGHT if error <= 0.005 else LIKELY if measured else UNLIKELY
    if _is_fairly_rounded(given, wanted, error):
        return LIKELY
    return UNLIKELY if error <= 0.01 and measured else 0.0


def _is_measured(figure: Figure, setting: Setting) -> bool:
    """A count, or a number of one digit, was rounded only if that is asked: 3.2 is not 3."""
    fine = figure.step != 1 and _size(figure.value) >= 10 * figure.step
    return fine or figure.unit == "%" or setting.rounds or setting.scale > 1


def _is_fairly_rounded(given: Figure, wanted: Figure, error: float) -> bool:
    """As "$5.8 billion" for $5,818 million, or 3.14 for 3.14159."""
    rounder = wanted.step < given.step and 2 * _size(given.value - wanted.value) <= given.step
    return rounder and (
        error <= 0.01 if given.scale > 1 else _size(given.value) >= 100 * given.step
    )


def _rounds_to(given: Figure, wanted: Figure, setting: Setting) -> bool:
    step = wanted.step
    # A spreadsheet pads 8.7 (billions) to $8.70, so there closing zeros claim no precision.
    zeros = re.search(r"\.\d*?(0+)$", wanted.written)
    if zeros and setting.scale > 1:
        step = max(step, min(step * 10 ** len(zeros[1]), Fraction(_size(wanted.value), 10)))
    above = _size(given.value) - _size(wanted.value)
    return given.step < step and -step <= 2 * above < step and given.value * wanted.value > 0


def _size(number: Number) -> Number:
    """`abs`, whose result a type checker cannot name for either of two types."""
    return number if number >= 0 else -number
