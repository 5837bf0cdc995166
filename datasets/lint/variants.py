"""Other ways to write a fact's date or quantity."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

_FLAGS = re.IGNORECASE | re.ASCII

_MONTHS = "January February March April May June July August September October November December"
MONTHS = _MONTHS.split()
_MONTH = rf"(?P<month>{'|'.join(f'{m[:3]}(?:{m[3:]})?' for m in MONTHS)}|Sept)\.?"
_DAY, _YEAR = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?", r"(?P<year>[12]\d{3})"
_DATES = [
    re.compile(rf"\b{pattern}\b", _FLAGS)
    for pattern in (
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
    )
]

_NUMBER = r"(?<![\w.,])(?P<number>\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,20}(?:\.\d{1,9})?)"
_SCALES = ("thousand", "million", "billion", "trillion")
_SCALED = re.compile(rf"{_NUMBER} ?(?P<scale>{'|'.join(_SCALES)})\b", _FLAGS)
_LARGE = re.compile(r"(?<![\w.,-])(?:\d{1,3}(?:,\d{3}){1,6}|[1-9]\d{5,20})(?![\w-]|[.,]\d)")
_UNITS = (
    ("%", "percent", "per cent"),
    ("km/h", "kilometres per hour", "kilometers per hour"),
    ("mph", "miles per hour"),
    ("km", "kilometres", "kilometers"),
    ("cm", "centimetres", "centimeters"),
    ("mm", "millimetres", "millimeters"),
    ("m", "metres", "meters"),
    ("ft", "feet"),
    ("mi", "miles"),
    ("kg", "kilograms"),
    ("mg", "milligrams"),
    ("g", "grams"),
    ("lb", "lbs"),
    ("ml", "millilitres", "milliliters"),
    ("°C", "degrees Celsius"),
    ("°F", "degrees Fahrenheit"),
)
_SPELLINGS = {name: names for names in _UNITS for name in names}
_UNIT = "|".join(sorted(map(re.escape, _SPELLINGS), key=len, reverse=True))
_MEASURED = re.compile(rf"{_NUMBER} ?(?P<unit>{_UNIT})(?![\w/])")


def date_variants(text: str) -> Iterator[str]:
    found = next(filter(None, (pattern.search(text) for pattern in _DATES)), None)
    if found is None:
        return
    name = found["month"][:3].title()
    month = int(name) if name.isdigit() else [m[:3] for m in MONTHS].index(name) + 1
    try:
        day = date(int(found["year"]), month, int(found["day"]))
    except ValueError:
        return
    yield _put(found, f"{MONTHS[month - 1]} {day.day}, {day.year}")
    yield _put(found, f"{day.day} {MONTHS[month - 1]} {day.year}")
    yield _put(found, day.isoformat())


def unit_variants(text: str) -> Iterator[str]:
    if found := _SCALED.search(text):
        number, step = (
            Decimal(found["number"].replace(",", "")),
            _SCALES.index(found["scale"].lower()),
        )
        if step > 1:
            yield _put(found, f"{(number * 1000).normalize():,f} {_SCALES[step - 1]}")
        yield _put(found, f"{(number * 1000 ** (step + 1)).normalize():,f}")
    elif found := _MEASURED.search(text):
        for unit in _SPELLINGS[found["unit"]]:
            yield _put(found, f"{found['number']}{'' if unit == '%' else ' '}{unit}")
    elif found := _LARGE.search(text):
        whole = int(found[0].replace(",", ""))
        yield from (_put(found, f"{whole:,}"), _put(found, str(whole)))


def _put(found: re.Match[str], text: str) -> str:
    return found.string[: found.start()] + text + found.string[found.end() :]
