"""Sentence BLEU as sacreBLEU computes it: 13a tokens, lower case, exponential smoothing."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from itertools import zip_longest
from typing import Any

from ..comparison import Comparison
from ..text import Text, once_per_text
from ..tokens import UNSPACED
from .base import Values, clipped, metric

_ORDERS = 4
_SYMBOLS = r"!-&(-+/:-@\[-`{-~"
# A point or comma stays inside a number, and a hyphen splits off after a digit.
_TOKEN = re.compile(
    r"[a-z]++(?= |$)"  # most words, quickly
    rf"|(?:[^\s{_SYMBOLS}.,-]+|(?<=[0-9])[.,](?=[0-9])|(?<![0-9])-)+|\S",
)


@cache
def _unspaced() -> Any:
    import regex

    return regex.compile(rf"[{UNSPACED}]\p{{M}}*")


@once_per_text
def _tokens(text: Text) -> list[str]:
    lowered = text.raw.lower().replace("-\n", "")
    if not lowered.isascii():
        lowered = _unspaced().sub(r" \g<0> ", unicodedata.normalize("NFC", lowered))
    return _TOKEN.findall(lowered)


def _matches(answer: Text, reference: list[str]) -> tuple[int, ...]:
    """Clipped n-gram matches of each order, for as long as there can be any."""
    matches = []
    for order in range(min(_ORDERS, len(reference))):
        matches.append(clipped(_grams(reference, order), *_own_grams(answer, order)))
        if matches[-1] < 2:  # a longer match would need two of these
            break
    return tuple(matches)


def _grams(tokens: list[str], order: int) -> list[Any]:
    return list(zip(*[tokens[at:] for at in range(order + 1)], strict=False)) if order else tokens


def _own_grams(text: Text, order: int) -> tuple[list[Any], set[Any]]:
    key = _own_grams, order
    if key not in text.derived:
        grams = _grams(_tokens(text), order)
        text.derived[key] = grams, set(grams)
    return text.derived[key]


@lru_cache(maxsize=4096)
def _bleu(matches: tuple[int, ...], length: int, reference_length: int) -> float:
    orders, logs, smoothing = min(_ORDERS, length), 0.0, 1.0
    for order, count in zip_longest(range(orders), matches[:orders]):
        if not count:
            smoothing /= 2
        logs += math.log((count or smoothing) / (length - order))
    return math.exp(logs / orders + min(0.0, 1 - reference_length / length))


@metric("bleu", "Shared runs of one to four words, smoothed. Harsh on short answers.")
def bleu(comparison: Comparison) -> Values:
    answer, best = comparison.answer, 0.0
    present, length = _own_grams(answer, 0)[1], len(_tokens(answer))
    for reference in map(_tokens, comparison.references):
        if not present.isdisjoint(reference):
            best = max(best, _bleu(_matches(answer, reference), length, len(reference)))
    return {"bleu": best}
