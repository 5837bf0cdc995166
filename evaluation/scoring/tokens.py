"""Splits a cleaned text into normalised tokens, and keeps where each one stands."""

import re
from functools import cache
from itertools import accumulate
from typing import Any

from . import numerals

Tokens = tuple[list[str], list[int], list[int]]  # with where each starts and ends
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
ARTICLES = frozenset({"a", "an", "the"})
_LABEL = re.compile("vitamin|type|group|plan|hepatitis|class|grade|series?|letter|option|influenza")
_NEVER_AFTER_ARTICLE = re.compile("is|was|and|or|to|in|of|has|are|for|with|because|since|which")
_NOTES = frozenset({"major", "minor", "flat", "sharp", "natural", "plus", "minus"})
_SYNONYMS = {"&": "and", "percent": "%"}
_SPECIAL = ARTICLES | numerals.WORDS | numerals.SIGNS | frozenset(_SYNONYMS)
_NUMBER_GAPS = frozenset({" ", "-", ""})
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
    edits: list[tuple[int, int, list[str]]] = []  # from, to, and the tokens that go there
    done = 0
    for at in [at for at, word in enumerate(words) if word in _SPECIAL or not word.isalpha()]:
        word = words[at]
        if at < done:
            continue
        if word in ARTICLES:
            if _is_article(text, words, starts[at], ends[at], at):
                edits.append((at, at + 1, []))
        elif word in _SYNONYMS:
            edits.append((at, at + 1, [_SYNONYMS[word]]))
        elif word in _SPECIAL or _DIGIT.match(word):
            currency, value, used = _number(text, words, starts, ends, at)
            done = at + used
            if currency or used > 1 or value != word:
                edits.append((at, done, [currency, value] if currency else [value]))
        elif "'" in word or "." in word:
            edits.append((at, at + 1, [word.replace("'", "").replace(".", "")]))
    for first, last, new in reversed(edits):
        start, end = starts[first], ends[last - 1]
        words[first:last] = new
        starts[first:last] = [start] * len(new)
        ends[first:last] = [start + 1, end][2 - len(new) :]
    if "^" in text:
        _join_powers(words, starts, ends)
    return words, starts, ends


def _join_powers(words: list[str], starts: list[int], ends: list[int]) -> None:
    """10^5 does not hold 10."""
    for at in range(len(words) - 1, 0, -1):
        if words[at][0] == "^" and ends[at - 1] == starts[at] and _takes_power(words[at - 1]):
            words[at - 1 : at + 1] = [words[at - 1] + words[at][:40]]
            del starts[at], ends[at - 1]


def _takes_power(token: str) -> bool:
    """After a whole word, a raised number is a footnote mark."""
    return len(token) <= 2 or not token.isalpha()


def _number(
    text: str, words: list[str], starts: list[int], ends: list[int], start: int
) -> tuple[str, str, int]:
    """The currency, the value, and how many words they take."""
    currency, first = "", words[start]
    if not first.isalpha():
        if not first.isdigit() or first[0] == "0":
            currency, first = numerals.read_digits(first)
        following = words[start + 1 : start + 4]
        part = following[:1] == ["and"] and " ".join(following[1:]) in numerals.PARTS
        if not part and numerals.WORDS.isdisjoint(following[:1]):
            return currency, first, 1
    elif first in numerals.SIGNS and start and _is_numeral(words[start - 1]):
        return "", first, 1  # "4 minus 11" subtracts
    run = [first]
    for at in range(start + 1, min(start + 24, len(words))):
        word = words[at]
        if text[ends[at - 1] : starts[at]] not in _NUMBER_GAPS:
            break
        if word not in numerals.WORDS and word not in ("and", "a", "half", "quarter", "point"):
            if at == start + 1 and word[0].isdigit():
                run.append(numerals.read_digits(word)[1])
            break
        run.append(word)
    number, used = numerals.read_words(run)
    return (currency, number, used) if used else (currency, first, 1)


def _is_numeral(word: str) -> bool:
    return word[-1].isdigit() or word in numerals.WORDS


def _is_article(text: str, words: list[str], start: int, end: int, at: int) -> bool:
    word = words[at]
    previous = words[at - 1] if at else ""
    following = words[at + 1] if at + 1 < len(words) else ""
    if word != "a":
        quoted = text[end : end + 1] == '"' == text[start - 1 : start]
        if not following and previous in ("is", "word", "article"):
            return False
        return len(words) > 1 and word != previous and word != following and not quoted
    if not following or _LABEL.fullmatch(previous) or _NEVER_AFTER_ARTICLE.fullmatch(following):
        return False
    if following in _NOTES and at + 2 >= len(words):
        return False
    if text[start : end + 2] == "A (":
        return False
    return text[end].isspace() and following not in ("=", "+", "-", "<", ">")
