"""A text's tokens with spelling set aside: accents, endings, short forms, units, numerals."""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from ..text import Text, once_per_text
from .lexicon import FUNCTION_WORDS, MONTHS, ORDINALS, SHORT_FORMS, TITLES, UNITS

_NUMBER = re.compile(r"-?\d{1,40}(?:\.\d{1,40}|/\d{1,6})?", re.A)
_DIGIT = re.compile(" -?[0-9]")
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652\u0591-\u05c7]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l")
_ROMAN = {
    tens + ones: str(10 * t + o) for t, tens in enumerate(_TENS) for o, ones in enumerate(_ONES)
}
_CURRENCIES = frozenset("$€£¥")
_DEGREES = frozenset({"°", "degree", "degrees", "deg"})
_IN_CONTEXT = frozenset({*_ROMAN, *_DEGREES, "once"})
_MINOR = FUNCTION_WORDS | TITLES | _DEGREES
_local = threading.local()  # a stemmer must not be shared between threads


class Terms:
    """`keys` runs parallel to the text's tokens."""

    __slots__ = ("content", "keys", "numbers", "padded", "present", "units")

    def __init__(self, text: Text) -> None:
        tokens = text.tokens
        self.keys = keys = list(map(key_of, tokens))
        if not _IN_CONTEXT.isdisjoint(tokens):
            _read_in_context(text, keys)
        self.padded = f" {' '.join(keys)} "
        self.numbers: list[int] = []
        self.units: dict[int, str] = {}  # by the place of the number
        self.content = [at for at, token in enumerate(tokens) if token not in _MINOR]
        if _DIGIT.search(self.padded):
            self._read_numbers(text)
        self.present = frozenset(keys)

    def _read_numbers(self, text: Text) -> None:
        keys = self.keys
        for at, key in enumerate(keys):  # reading "2 second" makes the unit no number
            if key[0] <= "9" and is_number(key):
                self.numbers.append(at)
                self._read_unit(text, at)
        # The "I" of a name and the "am" of a time are no function words.
        times = (at + 1 for at, unit in self.units.items() if unit == "am")
        self.content = sorted({*self.content, *self.numbers, *times})
        self.padded = f" {' '.join(keys)} "

    def _read_unit(self, text: Text, at: int) -> None:
        tokens = text.tokens
        if at and tokens[at - 1] in (*_CURRENCIES, "ad", "usd", "eur", "gbp"):
            self.units[at] = self.keys[at - 1] = UNITS[tokens[at - 1]]
            return
        after = at + 1
        if after < len(tokens) and tokens[after] in _DEGREES:
            self.units[at], after = "°", after + 1
        if (
            after < len(tokens)
            and tokens[after] in UNITS
            and text.before(after).strip() in ("", "-")
        ):
            self.units[at] = self.keys[after] = UNITS[tokens[after]]


@once_per_text
def terms(text: Text) -> Terms:
    return Terms(text)


def is_number(key: str) -> bool:
    return bool(_NUMBER.fullmatch(key))


def number(key: str) -> float:
    above, _, below = key.partition("/")
    return float(above) / (float(below or 1) or 1)


def is_capitalised(text: Text, at: int) -> bool:
    return text.clean[text.starts[at]].isupper()


@lru_cache(maxsize=32768)
def key_of(token: str) -> str:
    if known := MONTHS.get(token) or ORDINALS.get(token):
        return known
    if ordinal := _ORDINAL.fullmatch(token):
        return ordinal[1]
    token = unaccented(SHORT_FORMS.get(token, token))
    if not (token.isalpha() and token.isascii()) or len(token) > 40:
        return token
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english", 0)
    return _local.stemmer.stemWord(token)


def unaccented(token: str) -> str:
    if token.isascii():
        return token
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", token)).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", bare) or token


def _read_in_context(text: Text, keys: list[str]) -> None:
    for at, token in enumerate(text.tokens):
        if token in _DEGREES:
            keys[at] = "°"
        elif token == "once" and text.before(at + 1) != " " and text.tokens[at - 1] != "at":
            keys[at] = "1"  # a count, at the end of its clause
        elif token in _ROMAN and _is_roman(text, at):
            keys[at] = _ROMAN[token]


def _is_roman(text: Text, at: int) -> bool:
    token = text.tokens[at]
    if len(text.tokens) == 1:
        return len(token) > 1 and text.clean.isupper()
    if not (at and is_capitalised(text, at) and text.before(at) == " "):
        return False
    # One letter is a numeral only at the end of a name: "Elizabeth I", not "May I ask".
    return len(token) > 1 or (
        token in "iv" and is_capitalised(text, at - 1) and _ends_name(text, at)
    )


def _ends_name(text: Text, at: int) -> bool:
    following = text.tokens[at + 1 : at + 2]
    return text.before(at + 1) != " " or following in (["of"], ["was"], ["and"], ["in"], ["is"])
