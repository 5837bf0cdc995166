"""Splits a cleaned text into normalised tokens, and keeps where each one stands."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, compress
from typing import Any

from . import numerals

Tokens = tuple[list[str], list[int], list[int]]  # with where each starts and ends
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
ARTICLES = frozenset({"a", "an", "the"})
_LABEL = re.compile("vitamin|type|group|plan|hepatitis|class|grade|series?|letter|option|influenza")
_NEVER_AFTER_ARTICLE = re.compile(
    "is|was|and|or|to|in|of|has|are|for|with|because|since|which|[-=+<>]|"
)
_NOTES = frozenset({"major", "minor", "flat", "sharp", "natural", "plus", "minus"})
_SYNONYMS = {"&": "and", "percent": "%"}
_SPECIAL = ARTICLES | numerals.WORDS | numerals.SIGNS | frozenset(_SYNONYMS)
_IN_A_NUMBER = numerals.WORDS | {"and", "a", "half", "quarter", "point"}
_NUMBER_GAPS = frozenset({" ", "-", ""})
_REGROUPS = re.compile("[$€£¥^]")
_DIGIT = re.compile(r"[-$€£¥.]*\d")
_SYMBOLS = (
    r"\^-?\w+|[<>!=]==?|(?<!\w):=|&&|\|\||(?<=[^\n-])>|[<=%&+$]|(?<![~\w])~(?=[A-Z(])"
    r"|(?<=[ `\"(])(?:[#@]|//)(?=[ `\")]|\.?$)"
    # A minus beside a variable: 2x - 1, -sin x.
    r"|(?:(?<=\b[a-z])|(?<=\d[a-z])|(?<=\b[a-z] )|(?<=\d[a-z] ))-(?= ?(?:\d|[a-z]\b))"
    r"|(?<![\w)-])-(?=[a-z]\b|sin|cos|tan|ln|log|[(√π∞])"
)


def _pattern(letter: str, more: str, others: str) -> str:
    return (
        r"([A-Za-z]++(?=[ ,]|$)"  # most words, quickly
        rf"|(?=\S)(?:(?:{letter}\.){{2,}}(?:{letter}(?!{more}))?|{letter}\.{letter}(?!{more})"
        r"|(?:AB|[ABO])-(?![\w-])|[A-G]♭|(?<!\*)A\*(?![*\w])"  # blood groups, notes and grades
        rf"|{letter}{more}*(?:'{letter}+)*(?:\+\+(?=\d\d\b)|\+\+?(?![\w+])|#(?!\w))?"
        rf"|(?=[-\d.$€£¥])(?:{numerals.PATTERN})|(?=[^,.])(?:{_SYMBOLS}{others})))"
    )


_ASCII = re.compile(_pattern("[A-Za-z]", "[A-Za-z0-9]", ""))


@cache
def _any_script() -> Any:
    import regex

    letter, more = rf"[\p{{L}}--[{UNSPACED}]]", rf"[[\p{{L}}\p{{M}}0-9]--[{UNSPACED}]]"
    others = rf"|(?=\p{{L}})[{UNSPACED}]\p{{M}}*|(?![|~])[\p{{Sc}}\p{{Sm}}\p{{So}}--[>\ufffd]]"
    return regex.compile(_pattern(letter, more, others), regex.V1)


def tokenise(text: str) -> Tokens:
    parts = (_ASCII if text.isascii() else _any_script()).split(text)
    if len(parts) == 1:  # nothing but punctuation, which is then all the meaning there is
        return (["".join(text.split())], [0], [len(text)]) if text else ([], [], [])
    words = list(map(str.casefold, parts[1::2]))
    edges = list(accumulate(map(len, parts)))
    found = words, edges[:-1:2], edges[1::2]
    if _SPECIAL.isdisjoint(words) and "".join(words).isalpha():
        return found
    return _rewrite(text, *found)


def _rewrite(text: str, words: list[str], starts: list[int], ends: list[int]) -> Tokens:
    """Drops articles, and gives numbers and abbreviations one spelling."""
    found, done = (words, starts, ends), 0
    spelt, stops = words.copy(), ends.copy()  # a token that goes is spelt ""
    for at in [at for at, word in enumerate(words) if word in _SPECIAL or not word.isalpha()]:
        if at >= done:
            spelt[at], used = _respelt(text, found, at)
            done = at + used
            spelt[at + 1 : done], stops[at] = [""] * (used - 1), ends[done - 1]
    kept = list(filter(None, spelt)), list(compress(starts, spelt)), list(compress(stops, spelt))
    return _regrouped(kept) if _REGROUPS.search(text) else kept


def _respelt(text: str, found: Tokens, at: int) -> tuple[str, int]:
    """What takes this token's place, and how many tokens it replaces."""
    word = found[0][at]
    if word in ARTICLES:
        return "" if _is_article(text, found, at) else word, 1
    if word in _SYNONYMS:
        return _SYNONYMS[word], 1
    if word in _SPECIAL or _DIGIT.match(word):
        currency, value, used = _number(text, found, at)
        return f"{currency} {value}".lstrip(), used
    return word.replace("'", "").replace(".", ""), 1


def _regrouped(found: Tokens) -> Tokens:
    """A currency sign is a token of its own, and a power is not: 10^5 does not hold 10."""
    spans: list[tuple[str, int, int]] = []
    for word, start, end in zip(*found, strict=True):
        currency, _, value = word.rpartition(" ")
        if word[0] == "^" and spans and spans[-1][2] == start and _takes_power(spans[-1][0]):
            spans[-1] = spans[-1][0] + word[:40], spans[-1][1], end
        else:
            spans += [(currency, start, start + 1)] * bool(currency) + [(value, start, end)]
    return [span[0] for span in spans], [span[1] for span in spans], [span[2] for span in spans]


def _takes_power(token: str) -> bool:
    """After a whole word, a raised number is a footnote mark."""
    return len(token) <= 2 or (len(token) < 80 and not token.isalpha())


def _number(text: str, found: Tokens, start: int) -> tuple[str, str, int]:
    """The currency, the value, and how many words they take."""
    words = found[0]
    currency, first = "", words[start]
    if not first.isalpha():
        if not first.isdigit() or first[0] == "0":
            currency, first = numerals.read_digits(first)
        if not numerals.goes_on(words[start + 1 : start + 4]):
            return currency, first, 1
    elif first in numerals.SIGNS and start and _is_numeral(words[start - 1]):
        return "", first, 1  # "4 minus 11" subtracts
    number, used = numerals.read_words([first, *_further_words(text, found, start)])
    return (currency, number, used) if used else (currency, first, 1)


def _further_words(text: str, found: Tokens, start: int) -> Iterator[str]:
    words, starts, ends = found
    for at in range(start + 1, min(start + 24, len(words))):
        if text[ends[at - 1] : starts[at]] not in _NUMBER_GAPS:
            return
        if words[at] not in _IN_A_NUMBER:
            if at == start + 1 and words[at][0].isdigit():
                yield numerals.read_digits(words[at])[1]
            return
        yield words[at]


def _is_numeral(word: str) -> bool:
    return word[-1].isdigit() or word in numerals.WORDS


def _is_article(text: str, found: Tokens, at: int) -> bool:
    words, start, end = found[0], found[1][at], found[2][at]
    previous, following = words[at - 1] * (at > 0), "".join(words[at + 1 : at + 2])
    if words[at] == "a":
        note = following in _NOTES and at + 2 >= len(words)
        letter = note or _LABEL.fullmatch(previous) or _NEVER_AFTER_ARTICLE.fullmatch(following)
        return not letter and text[end].isspace() and text[start : end + 2] != "A ("
    quoted = text[end : end + 1] == '"' == text[start - 1 : start]
    named = quoted or (not following and previous in ("is", "word", "article"))
    return not named and len(words) > 1 and words[at] not in (previous, following)
