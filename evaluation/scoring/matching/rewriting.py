"""Rewrites what a person reads alike but a tokenizer does not: dates, scales, compound units."""

import re
from collections.abc import Callable

from ..numerals import SMALL
from ..text import Text
from .lexicon import MONTHS, ORDINALS

Found = re.Match[str]
_MONTHS = list(dict.fromkeys(MONTHS.values()))
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_AREAS = {"ki": "km", "km": "km", "me": "m", "m": "m", "ce": "cm", "cm": "cm", "mi": "mi"}
_PARTS = {"half": "2", "halve": "2", "quarter": "4"} | {
    word: place for word, place in ORDINALS.items() if word.endswith(("th", "rd"))
}
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000}


def _date(day: str, month: str, year: str) -> str:
    if 1 <= int(month) <= 12 and 1 <= int(day) <= 31:
        return f" {int(day)} {_MONTHS[int(month) - 1]} {year} "
    return ""


def _year_last(found: Found) -> str:
    first, mark, second, year = found.groups()
    day, month = (second, first) if mark == "/" else (first, second)
    return _date(day, month, year) or _date(month, day, year) or found[0]


def _ordinal(found: Found) -> str:
    ones = ORDINALS.get(found[2].lower())
    return f"{SMALL[found[1].lower()] + int(ones)}th" if ones else found[0]


def _han_number(found: Found) -> str:
    total = digits = 0
    for character in found[0]:
        if character == "万":
            total, digits = (total + digits or 1) * 10_000, 0
        elif character in _HAN_SCALES:
            total, digits = total + (digits or 1) * _HAN_SCALES[character], 0
        else:
            digits = digits * 10 + _HAN_DIGITS[character]
    return str(total + digits)


# Each group is tried only where its quick test finds something.
_RULES: dict[str, dict[str, str | Callable[[Found], str]]] = {
    r"\d(?:[-/.:年kKmMbB^]| [-/b])": {
        r"(?<![\d.-])(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:日|(?![\d-]))": (
            lambda date: _date(date[3], date[2], date[1]) or date[0]
        ),
        r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)": _year_last,
        r"\b(1\d|20)(\d\d) ?[-/] ?(\d\d)\b(?![-/])": (
            lambda years: (
                f"{years[1]}{years[2]}-{years[1]}{years[3]}" if years[3] > years[2] else years[0]
            )
        ),
        r"([$€£]\d[\d.]{0,8})((?i:[kmb]|mn))\b|(?<=\d)(k|M| ?bn)\b": (
            lambda n: f"{n[1] or ''} {_SCALES[(n[2] or n[3]).strip().lower()]}"
        ),
        r"(?<=\d):00(?= ?(?i:[ap]\.?m))": "",
        r"(?<=\d) ?[x×*·] ?10\^\(?(-?\d{1,2})\)?(?!\d)": r"e\1",
        r"(?<![\d.])10\^(-?\d{1,2})(?!\d)": r"1e\1",
    },
    "/[hs]| per | an hour": {
        r"(?i)(miles?|km|kilomet(?:er|re)s?)(?: per | an |/)(?:hour|hr?)\b": (
            lambda speed: " mph" if speed[1][0] in "mM" else " kph"
        ),
        r"(?<![a-z])(?:m|met(?:er|re)s?)(?: per |/)s(?:ec(?:ond)?)?(\^2| squared)?\b": (
            lambda speed: " mpss" if speed[1] else " mps"
        ),
        r"per cent\b": "%",
    },
    "sq": {
        r"\b(?:square|sq\.?) ?(kilomet|km|met|m\b|centimet|cm|mi|f[eot])[a-z]*": (
            lambda area: _AREAS.get(area[1][:2], "ft") + "^2"
        ),
    },
    "below zero": {
        r"\b(\d[\d.]{0,8})((?: ?°\w?| degrees?)?(?: \w{1,10})?) below zero": r"-\1\2",
        rf"(?i)\b((?:(?:{'|'.join(SMALL)})[ -]){{1,2}}(?:degrees? )?)below zero": r"minus \1",
    },
    "ight[- ]year": {r"\b[Ll]ight[- ]year": "lightyear"},
    "WW|[ -](?:[Ss]harp|[Ff]lat|[Pp]ositive|[Nn]egative)": {
        r"\bWW ?(II?|[12])\b": r"World War \1",
        r"\b([A-G])[ -][Ss]harp\b": r"\1#",
        r"\b([A-G])[ -][Ff]lat\b(?! [a-ln-z])": r"\1♭",
        r"\b(AB|[ABO])[ -](?:([Pp])ositive|[Nn]egative)(?! [a-z])": (
            lambda group: group[1] + ("+" if group[2] else "-")
        ),
    },
    " [Pp]lus| minus": {
        r"\b([AB]) minus(?=[.,!]|$)": r"\1-",
        r"\bC [Pp]lus [Pp]lus\b": "C++",
        r"\b([A-Z][a-z]+ Plus|[A-D] plus)(?=[.,!]|$)": lambda name: name[0][:-5] + "+",
    },
    "(?:ty|ne|wo|ee|ur|ve|en)[- ](?:half|quarter|first|second|third|[a-z]{3,6}th)": {
        r"(?i)\b(twenty|thirty|forty|fifty)[- ]([a-z]{1,7}(?:st|nd|rd|th))\b": _ordinal,
        rf"(?i)\b(one|two|three|four|five|seven)[- ]({'|'.join(_PARTS)})s?\b"
        r"(?![- ](?:cent|place))": (
            lambda part: f"{SMALL[part[1].lower()]}/{_PARTS[part[2].lower()]}"
        ),
    },
    "[一二两三四五六七八九十百千]": {"[零一二两三四五六七八九十百千万]{1,12}": _han_number},
}
_GROUPS = [
    (re.compile(test), [(re.compile(pattern, re.A), new) for pattern, new in rules.items()])
    for test, rules in _RULES.items()
]
# Every rule needs a digit, a Chinese numeral or one of these.
_TRIGGERS = frozenset(
    {"per", "wwi", "wwii", "sharp", "flat", "positive", "negative", "plus", "minus"}
)
_ANY_DIGIT = re.compile("[0-9]")
_SPOKEN_YEAR = re.compile(r" (?:1[1-9]|20) [1-9]\d ")


def rewritten(text: Text) -> Text:
    if rewritten not in text.derived:
        changed = _rewrite(text)
        text.derived[rewritten] = Text(changed) if changed != text.clean else None
    return text.derived[rewritten] or text


def _rewrite(text: Text) -> str:
    clean = text.clean
    if len(text.tokens) == 2 and clean[0].isalpha() and _SPOKEN_YEAR.fullmatch(text.padded):
        return "".join(text.tokens)  # "nineteen sixty-nine"
    if clean.isascii() and _TRIGGERS.isdisjoint(text.tokens) and not _ANY_DIGIT.search(text.padded):
        return clean
    for test, rules in _GROUPS:
        if test.search(clean):
            for pattern, new in rules:
                clean = pattern.sub(new, clean)
    return clean
