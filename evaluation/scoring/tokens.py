"""Splits a cleaned text into normalised tokens, and keeps where each one stands."""

import re
from functools import cache
from itertools import accumulate
from typing import Any

from . import numerals

Span = tuple[int, int]
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"
ARTICLES = frozenset({"a", "an", "the"})
_LABEL = re.compile("vitamin|type|group|plan|hepatitis|class|grade|series?|letter|option|influenza")
_NEVER_AFTER_ARTICLE = re.compile("is|was|and|or|to|in|of|has|are|for|with|because|since|which")
_NOTES = frozenset({"major", "minor", "flat", "sharp"})
_SYNONYMS = {"&": "and", "percent": "%"}
_SPECIAL = ARTICLES | numerals.WORDS | numerals.SIGNS | frozenset(_SYNONYMS)
_NUMBER_GAPS = frozenset({" ", "-", ""})
_DIGIT = re.compile(r"[-$€£¥.]*\d")
_SYMBOLS = (
    r"\^-?\w+|[<>!=]==?|&&|\|\||(?<=[^\n-])>|[<=%&+$]"
    r"|(?<=[ `\"(])(?:[#@]|//)(?=[ `\")]|\.?$)"
    # A minus beside a variable: 2x - 1, -sin x.
    r"|(?:(?<=\b[a-z])|(?<=\d[a-z])|(?<=\b[a-z] )|(?<=\d[a-z] ))-(?= ?(?:\d|[a-z]\b))"
    r"|(?<![\w)-])-(?=[a-z]\b|sin|cos|tan|ln|log|[(√π∞])"
)


def _pattern(letter: str, more: str, others: str) -> str:
    return (
        r"([A-Za-z]++(?=[ ,]|$)"  # most words, quickly
        rf"|(?=\S)(?:(?:{letter}\.){{2,}}(?:{letter}(?!{more}))?|{letter}\.{letter}(?!{more})"
        r"|(?:AB|[ABO])-(?![\w-])"  # blood groups and grades
        rf"|{letter}{more}*(?:'{letter}+)*(?:\+\+?(?![\w+])|#(?!\w))?"
        rf"|(?=[-\d.$€£¥])(?:{numerals.PATTERN})|(?=[^,.])(?:{_SYMBOLS}{others})))"
    )


_ASCII = re.compile(_pattern("[A-Za-z]", "[A-Za-z0-9]", ""))


@cache
def _any_script() -> Any:
    import regex

    letter, more = rf"[\p{{L}}--[{UNSPACED}]]", rf"[[\p{{L}}\p{{M}}0-9]--[{UNSPACED}]]"
    others = rf"|(?=\p{{L}})[{UNSPACED}]\p{{M}}*|(?![|~])[\p{{Sc}}\p{{Sm}}\p{{So}}--[>\ufffd]]"
    return regex.compile(_pattern(letter, more, others), regex.V1)


def tokenise(text: str) -> tuple[list[str], list[Span]]:
    parts = (_ASCII if text.isascii() else _any_script()).split(text)
    if len(parts) == 1:  # nothing but punctuation, which is then all the meaning there is
        return (["".join(text.split())], [(0, len(text))]) if text else ([], [])
    words = list(map(str.casefold, parts[1::2]))
    edges = accumulate(map(len, parts))
    places = list(zip(edges, edges, strict=False))
    unusual = [at for at, word in enumerate(words) if word in _SPECIAL or not word.isalpha()]
    return _rewrite(text, words, places, unusual) if unusual else (words, places)


def _rewrite(
    text: str, words: list[str], places: list[Span], unusual: list[int]
) -> tuple[list[str], list[Span]]:
    tokens: list[str] = []
    spans: list[Span] = []
    done = 0
    for at in unusual:
        if at < done:
            continue
        tokens += words[done:at]
        spans += places[done:at]
        word, span, done = words[at], places[at], at + 1
        if word in ARTICLES:
            if _is_article(text, words, span, at):
                continue
        elif word in _SYNONYMS:
            word = _SYNONYMS[word]
        elif word in _SPECIAL or _DIGIT.match(word):
            currency, word, used = _number(text, words, places, at)
            if currency:
                tokens.append(currency)
                spans.append((span[0], span[0] + 1))
            done = at + used
            span = span[0], places[done - 1][1]
        elif word[0] == "^" and spans and spans[-1][1] == span[0] and _takes_power(tokens[-1]):
            word, span = tokens.pop() + word, (spans.pop()[0], span[1])  # 10^5 does not hold 10
        else:
            word = word.replace("'", "").replace(".", "")
        tokens.append(word)
        spans.append(span)
    return tokens + words[done:], spans + places[done:]


def _takes_power(token: str) -> bool:
    """After a whole word, a raised number is a footnote mark."""
    return len(token) <= 2 or (len(token) < 40 and not token.isalpha())


def _number(text: str, words: list[str], places: list[Span], start: int) -> tuple[str, str, int]:
    """The currency, the value, and how many words they take."""
    currency, first = "", words[start]
    if not first.isalpha():
        if not first.isdigit() or first[0] == "0":
            currency, first = numerals.read_digits(first)
        following = words[start + 1 : start + 4]
        if following != ["and", "a", "half"] and numerals.WORDS.isdisjoint(following[:1]):
            return currency, first, 1
    elif first in numerals.SIGNS and start and _is_numeral(words[start - 1]):
        return "", first, 1  # "4 minus 11" subtracts
    run = [first]
    for at in range(start + 1, min(start + 24, len(words))):
        word = words[at]
        if text[places[at - 1][1] : places[at][0]] not in _NUMBER_GAPS:
            break
        if word not in numerals.WORDS and word not in ("and", "a", "half", "point"):
            if at == start + 1 and word[0].isdigit():
                run.append(numerals.read_digits(word)[1])
            break
        run.append(word)
    number, used = numerals.read_words(run)
    return (currency, number, used) if used else (currency, first, 1)


def _is_numeral(word: str) -> bool:
    return word[-1].isdigit() or word in numerals.WORDS


def _is_article(text: str, words: list[str], span: Span, at: int) -> bool:
    word, (start, end) = words[at], span
    previous = words[at - 1] if at else ""
    following = words[at + 1] if at + 1 < len(words) else ""
    if word != "a":
        quoted = text[end : end + 1] == '"' == text[start - 1 : start]
        return len(words) > 1 and word != previous and word != following and not quoted
    if not following or _LABEL.fullmatch(previous) or _NEVER_AFTER_ARTICLE.fullmatch(following):
        return False
    if following in _NOTES and at + 2 >= len(words):
        return False
    return text[end].isspace() and following not in ("=", "+", "-", "<", ">")
