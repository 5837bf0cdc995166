"""Normalising that keeps meaning: -5 is not 5, C++ is not C, and "The The" does not vanish."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

from . import numerals
from .cleaning import clean

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
ARTICLES = frozenset({"a", "an", "the"})
_LABELLED = frozenset(
    "vitamin type group plan hepatitis class grade serie series letter option section "
    "influenza model category".split()
)
_NEVER_AFTER_ARTICLE = frozenset("is was and or to in of has are for with".split())
_NOTES = frozenset({"major", "minor", "flat", "sharp"})
_SYNONYMS = {"&": "and", "percent": "%"}
_SPECIAL = ARTICLES | numerals.WORDS | numerals.SIGNS | frozenset(_SYNONYMS)
_NUMBER_GAPS = frozenset({" ", "-", ""})
_SHORT = 200  # references repeat from run to run; long answers do not
T = TypeVar("T")


def _pattern(letter: str, more: str, others: str) -> str:
    return (
        rf"(?:{letter}\.){{2,}}(?:{letter}(?!{more}))?|{letter}\.{letter}(?!{more})"
        rf"|{letter}{more}*(?:'{letter}+)*(?:\+\+?(?![\w+])|#(?!\w))?"
        r"(?:(?<=\b[ABO])-(?![\w-])|(?<=\bAB)-(?![\w-]))?"  # blood groups and grades
        rf"|(?=[-\d.$€£¥])(?:{numerals.PATTERN})"
        rf"|\^-?\w+|[<>!]=|(?<=[^\n-])>|[<=%&+$]{others}"
    )


_ASCII = re.compile(_pattern("[A-Za-z]", "[A-Za-z0-9]", ""))


@cache
def _any_script() -> Any:
    import regex

    letter, more = rf"[\p{{L}}--[{UNSPACED}]]", rf"[[\p{{L}}\p{{M}}0-9]--[{UNSPACED}]]"
    others = rf"|(?=\p{{L}})[{UNSPACED}]\p{{M}}*|(?![|~])[\p{{Sc}}\p{{Sm}}\p{{So}}--[>\ufffd]]"
    return regex.compile(_pattern(letter, more, others), regex.V1)


class Text:
    """A text and its normalised tokens. `spans` say where each token stands in `clean`."""

    __slots__ = ("clean", "derived", "padded", "raw", "spans", "tokens")

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.clean = clean(raw)
        self.tokens, self.spans = _tokenise(self.clean)
        self.padded = f" {' '.join(self.tokens)} "  # to search on word boundaries
        self.derived: dict[Any, Any] = {}  # what metrics work out once for each text

    @property
    def normal(self) -> str:
        return self.padded[1:-1]

    def written(self, first: int, last: int) -> str:
        """Tokens `first` to `last`, as the author wrote them."""
        return self.clean[self.spans[first][0] : self.spans[last][1]]

    def before(self, index: int) -> str:
        """What stands between a token and the one before it: spaces, punctuation, articles."""
        start = self.spans[index - 1][1] if index else 0
        end = self.spans[index][0] if index < len(self.spans) else len(self.clean)
        return self.clean[start:end]


def normalise(text: str) -> str:
    """Unicode forms unified, case folded, punctuation and articles dropped, numbers by value."""
    return text_of(text).normal


def once_per_text(derive: Callable[[Text], T]) -> Callable[[Text], T]:
    def remembered(text: Text) -> T:
        found = text.derived.get(derive)
        if found is None:
            found = text.derived[derive] = derive(text)
        return found

    return remembered


def text_of(raw: str) -> Text:
    return _remembered(raw) if len(raw) <= _SHORT else Text(raw)


@lru_cache(maxsize=4096)
def _remembered(raw: str) -> Text:
    return Text(raw)


def _tokenise(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    found = list((_ASCII if text.isascii() else _any_script()).finditer(text))
    if not found:  # nothing but punctuation, which is then all the meaning there is
        return (["".join(text.split())], [(0, len(text))]) if text else ([], [])
    words = [match[0].casefold() for match in found]
    places = [match.span() for match in found]
    tokens: list[str] = []
    spans: list[tuple[int, int]] = []
    resume = 0
    for index, word in enumerate(words):
        if index < resume:
            continue
        span = places[index]
        if word.isalpha() and word not in _SPECIAL:
            pass
        elif word in ARTICLES:
            if _is_article(text, words, places, index):
                continue
        elif word in _SYNONYMS:
            word = _SYNONYMS[word]
        elif word[0] == "^" and spans and spans[-1][1] == span[0] and _takes_power(tokens[-1]):
            word, span = tokens.pop() + word, (spans.pop()[0], span[1])  # 10^5 does not hold 10
        elif word in _SPECIAL or (not word[0].isalpha() and word[0] != "^" and _has_digit(word)):
            currency, word, used = _number(text, words, places, index)
            if currency:
                tokens.append(currency)
                spans.append((span[0], span[0] + 1))
            resume = index + used
            span = (span[0], places[resume - 1][1])
        else:
            word = word.replace("'", "").replace(".", "")
        tokens.append(word)
        spans.append(span)
    return tokens, spans


def _takes_power(token: str) -> bool:
    """After a whole word, a raised number is a footnote mark."""
    return len(token) <= 2 or not token.isalpha()


def _has_digit(word: str) -> bool:
    return word[-1].isdigit() or any(character.isdigit() for character in word)


def _number(
    text: str, words: list[str], places: list[tuple[int, int]], index: int
) -> tuple[str, str, int]:
    currency, first = "", words[index]
    if not first.isalpha():
        if not first.isdigit() or first[0] == "0":
            currency, first = numerals.read_digits(first)
        following = words[index + 1] if index + 1 < len(words) else ""
        if following not in numerals.WORDS and following != "and":
            return currency, first, 1
    elif first in numerals.SIGNS and index and words[index - 1][-1].isdigit():
        return "", first, 1  # "4 minus 11" subtracts
    run = [first]
    for at in range(index + 1, min(index + 24, len(words))):
        if text[places[at - 1][1] : places[at][0]] not in _NUMBER_GAPS:
            break
        digits = not words[at].isalpha() and _has_digit(words[at]) and words[at][0] in "0123456789"
        run.append(numerals.read_digits(words[at])[1] if digits and at == index + 1 else words[at])
    number, used = numerals.read_words(run)
    return (currency, number, used) if used else (currency, first, 1)


def _is_article(text: str, words: list[str], places: list[tuple[int, int]], index: int) -> bool:
    word = words[index]
    previous = words[index - 1] if index else ""
    following = words[index + 1] if index + 1 < len(words) else ""
    if word != "a":
        return len(words) > 1 and word not in (previous, following)
    if not following or previous in _LABELLED or following in _NEVER_AFTER_ARTICLE:
        return False
    if following in _NOTES and index + 2 >= len(words):
        return False
    return text[places[index][1]].isspace()
