"""Rewrites what a person reads alike but a tokenizer does not: dates, scales, compound units."""

import re
from collections.abc import Callable
from fractions import Fraction

from ..numerals import SMALL, spell
from ..text import Text
from .lexicon import MONTHS, ORDINALS

Found = re.Match[str]
_MONTHS = list(dict.fromkeys(MONTHS.values()))
_SCALES = {
    "k": "thousand",
    "m": "million",
    "mm": "million",
    "mn": "million",
    "b": "billion",
    "bn": "billion",
}
_AREAS = {"ki": "km", "km": "km", "me": "m", "m": "m", "ce": "cm", "cm": "cm", "mi": "mi"}
_PARTS = {"half": "2", "halve": "2", "quarter": "4"} | {
    word: place for word, place in ORDINALS.items() if word.endswith(("th", "rd"))
}
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "십": 10, "백": 100, "천": 1000}
_MYRIADS = dict.fromkeys("万萬만", 10**4) | dict.fromkeys("亿億억", 10**8)
_HAN = "".join([*_HAN_SCALES, *_MYRIADS])
_FOREIGN_SCALES = {
    r"tausend|mil|mille|mila|duizend|тыс\S{0,4}": 3,
    "lakhs?|लाख": 5,
    r"millionen|mio\.?|millions|mill[oó]n(?:es)?|milh(?:ão|ões)|milion[ei]|miljoen": 6,
    r"млн|миллион\S{0,2}": 6,
    "crores?|करोड़": 7,
    r"milliarden?|milliards?|mrd\.?|mil millones|miliard[oi]|miljard|млрд|миллиард\S{0,2}": 9,
}
_FOREIGN_SCALE = "|".join(reversed(_FOREIGN_SCALES))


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
    """四十二, 6万 and 3만 5천."""
    total = group = digits = Fraction()
    for part in re.findall(r"[\d.,]+|\S", found[0]):
        if part in _MYRIADS:
            small = group + digits
            scale = Fraction(_MYRIADS[part])
            total = total + small * scale if small else max(total * scale, scale)
            group = digits = Fraction()
        elif part in _HAN_SCALES:
            group, digits = group + (digits or 1) * _HAN_SCALES[part], Fraction()
        else:
            digits = digits * 10 + Fraction(_HAN_DIGITS.get(part, part.replace(",", "")))
    return spell(Fraction(total + group + digits))


def _scaled(found: Found) -> str:
    """1,5 Millionen and 2 lakh."""
    power = next(n for word, n in _FOREIGN_SCALES.items() if re.fullmatch(word, found[2].lower()))
    return spell(Fraction(found[1].replace(",", ".")) * 10**power)


# Each group is tried only where its quick test finds something.
_RULES: dict[str, dict[str, str | Callable[[Found], str]]] = {
    r"\d(?:[-/.:年kKmMbB^]| [-/bmBM])": {
        r"(?<![\d.-])(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:日|(?![\d-]))": (
            lambda date: _date(date[3], date[2], date[1]) or date[0]
        ),
        r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)": _year_last,
        r"\b(1\d|20)(\d\d) ?[-/] ?(\d\d)\b(?![-/])": (
            lambda years: (
                f"{years[1]}{years[2]}-{years[1]}{years[3]}" if years[3] > years[2] else years[0]
            )
        ),
        r"([$€£]\d[\d.,]{0,10}) ?((?i:[kmb]|m[mn]|bn))\b|(?<=\d)(k|M| ?[bm]n)\b": (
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
    "R[ps]": {r"\bR[ps]\.?(?=\d)": ""},  # the tokenizer would take Rp45 for a word
    r"\d,\d": {  # decimal commas that cannot be read as anything else
        r"(?<![\d.,])(\d{1,3}(?:\.\d{3})+),(\d+)": lambda n: f"{n[1].replace('.', '')}.{n[2]}",
        r"(?<![\d.,(\[])(0),(\d{3,})(?![\d,])": r"\1.\2",
    },
    r"\d (?:[Mm][ir]|[Tt]au|la|cr|du|[мтलक])": {
        rf"(?<![\d.,])(\d{{1,3}}(?:[.,]\d\d?)?) ((?i:{_FOREIGN_SCALE}))(?![^\s.,;:!?)])": _scaled
    },
    f"[一二两三四五六七八九{_HAN}]": {
        rf"(?<![\d.,])(?:\d{{1,9}}(?:\.\d{{1,9}})? ?(?!千[米克瓦])[{_HAN}]{{1,2}} ?){{1,4}}"
        r"(?:\d{1,4}(?![\d.,]))?": lambda number: _han_number(number) + " ",
        r"(?<!\d)[一二两三四五六七八九十百千][零一二两三四五六七八九十百千万亿]{0,12}": _han_number,
    },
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
