"""Rewrites what a person reads alike but a tokenizer does not: dates, powers, lost spaces."""

import re

from ..numerals import SMALL
from ..text import Text, once_per_text
from .lexicon import MONTHS, ORDINALS

_MONTHS = list(dict.fromkeys(MONTHS.values()))
_YEAR_FIRST = re.compile(r"(?<![\d.-])(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:日|(?![\d-]))")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_SHORT_RANGE = re.compile(r"\b(1\d|20)(\d\d) ?[-/] ?(\d\d)\b(?![-/])")
_SCIENTIFIC = re.compile(r"(?<=\d) ?[x×*·] ?10\^\(?(-?\d{1,2})\)?(?!\d)")
_SCALED = re.compile(r"([$€£]\d[\d.]{0,8}) ?([kmb]|mn)\b|(?<=\d) ?(bn)\b", re.I | re.A)
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion"}
_PER_HOUR = re.compile(r"(miles?|km|kilomet(?:er|re)s?)(?: per | an |/)(?:hour|hr?)\b", re.I)
_PER_SECOND = re.compile(r"\b(?:m|met(?:er|re)s?)(?: per |/)s(?:ec(?:ond)?)?\b")
_AREA = re.compile(r"\b(?:square|sq\.?) ?(kilomet|km|met|m\b|centimet|cm|mi|f[eot])[a-z]*", re.I)
_AREAS = {"ki": "km", "km": "km", "me": "m", "m": "m", "ce": "cm", "cm": "cm", "mi": "mi"}
_BELOW_ZERO = re.compile(r"\b(\d[\d.]{0,8})((?: ?°\w?| degrees?)?(?: \w{1,10})?) below zero")
_PARTS = {"half": "2", "quarter": "4"} | {
    word: place for word, place in ORDINALS.items() if word.endswith(("th", "rd"))
}
_FRACTION = re.compile(
    rf"\b(one|two|three|four|five|seven)[- ]({'|'.join(_PARTS)})s?\b(?![- ](?:century|place))",
    re.I | re.A,
)
_TENS_ORDINAL = re.compile(
    r"\b(twenty|thirty|forty|fifty)[- ]([a-z]+(?:st|nd|rd|th))\b", re.I | re.A
)
_SPOKEN_YEAR = re.compile(r"\b(1[1-9]|20) ([1-9]\d)\b")

# Text copied from a page loses the spaces round its links, and keeps its footnote marks.
_FOOTNOTE = re.compile(r"(?:(?<=[a-z]{3})|(?<=[)\"]))[1-9]{1,4}(?=[.,;:]|\s|$)")
_FOOTNOTED_YEAR = re.compile(r"(?<![\d,.$])((?:1\d|20)\d\d)[1-5]{1,3}(?=[.,;](?!\d)|\s|$)")
_JOINERS = "and|in|by|of|for|on|is|was|as|from|who|with|at|the|to|which|that|are"
_GLUED = re.compile(
    r"\b([a-z]{2,30})(?=[A-Z][a-z]|[A-Z]{2}|\d\d)"
    rf"|(?<=[a-z]{{3}})(and|in|by|of|on|as|from|with)(?=[A-Z][a-z]|\d{{4}})"
)
_DATED = re.compile(r"(?:\b(?:in|on|of|since|until|from|to|and|early|late|[A-Z][a-z]+)|\d,) $")
_PROSE = 40  # characters; a shorter answer was not copied from a page
JOINERS = tuple(_JOINERS.split("|"))


@once_per_text
def _rewritten(text: Text) -> tuple[Text | None]:
    changed = _rewrite(text)
    return (Text(changed) if changed != text.clean else None,)  # no cycle for the collector


def rewritten(text: Text) -> Text:
    return _rewritten(text)[0] or text


def unglued(answer: Text) -> tuple[Text, bool]:
    """An answer rewritten, and whether it had lost spaces."""
    changed, glued = answer.clean, 0
    if len(changed) >= _PROSE:
        changed, glued = _GLUED.subn(lambda word: f" {word[0]} ", changed)
        if _DIGIT.search(changed):
            changed = _FOOTNOTED_YEAR.sub(_year, _FOOTNOTE.sub(r" ", changed))
    return rewritten(answer if changed == answer.clean else Text(changed)), bool(glued)


_DIGIT = re.compile(r"\d")


def _year(found: re.Match[str]) -> str:
    lead = found.string[max(0, found.start() - 12) : found.start()]
    return found[1] if _DATED.search(lead) else found[0]


def _rewrite(text: Text) -> str:
    clean = text.clean
    if not _DIGIT.search(text.padded):
        return clean
    if _DIGIT.search(clean):
        clean = _YEAR_FIRST.sub(lambda d: _date(d[3], d[2], d[1]) or d[0], clean)
        clean = _YEAR_LAST.sub(_year_last, clean)
        clean = _SHORT_RANGE.sub(
            lambda r: f"{r[1]}{r[2]}-{r[1]}{r[3]}" if r[3] > r[2] else r[0], clean
        )
        clean = _SCALED.sub(lambda n: f"{n[1] or ''} {_SCALES[(n[2] or n[3]).lower()]}", clean)
    elif len(text.tokens) == 2 and _SPOKEN_YEAR.fullmatch(text.normal):
        return "".join(text.tokens)  # "nineteen sixty-nine"
    if "^" in clean:
        clean = _SCIENTIFIC.sub(r"e\1", clean)
    if "below zero" in clean:
        clean = _BELOW_ZERO.sub(r"-\1\2", clean)
    if "/" in clean or " per " in clean or " an hour" in clean:
        clean = _PER_HOUR.sub(lambda speed: " mph" if speed[1][0] in "mM" else " kph", clean)
        clean = _PER_SECOND.sub("mps", clean)
    if "sq" in clean:
        clean = _AREA.sub(lambda area: _AREAS.get(area[1][:2].lower(), "ft") + "^2", clean)
    if not _SPELT_OUT.isdisjoint(text.tokens):
        clean = _TENS_ORDINAL.sub(_ordinal, clean)
        clean = _FRACTION.sub(
            lambda f: f"{SMALL[f[1].casefold()]}/{_PARTS[f[2].casefold()]}", clean
        )
    return clean.replace("per cent", "%")


_SPELT_OUT = frozenset([*ORDINALS, *_PARTS, *(f"{word}s" for word in _PARTS)])


def _ordinal(found: re.Match[str]) -> str:
    ones = ORDINALS.get(found[2].lower())
    return f"{SMALL[found[1].casefold()] + int(ones)}th" if ones else found[0]


def _year_last(found: re.Match[str]) -> str:
    first, mark, second, year = found.groups()
    day, month = (second, first) if mark == "/" else (first, second)
    return _date(day, month, year) or _date(month, day, year) or found[0]


def _date(day: str, month: str, year: str) -> str:
    if 1 <= int(month) <= 12 and 1 <= int(day) <= 31:
        return f" {int(day)} {_MONTHS[int(month) - 1]} {year} "
    return ""
