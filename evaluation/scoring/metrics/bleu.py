"""Sentence BLEU as sacreBLEU computes it: 13a tokens, lower case, exponential smoothing."""

import math
import re
import unicodedata
from collections import Counter
from functools import cache
from typing import Any

from ..comparison import Comparison
from ..text import Text, once_per_text
from ..tokens import UNSPACED
from .base import Values, metric

_ORDERS = 4
_SYMBOLS = r"!-&(-+/:-@\[-`{-~"
# A point or comma stays inside a number, and a hyphen splits off after a digit.
_TOKEN = re.compile(
    rf"(?:[^\s{_SYMBOLS}.,-]+|(?<=[0-9])[.,](?=[0-9])|(?<![0-9])-)+|\S",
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


def _matches(answer: Text, reference: list[str]) -> list[int]:
    """Clipped n-gram matches of each order. Once one order has none, nor have the higher ones."""
    matches = [0] * _ORDERS
    for order in range(min(_ORDERS, len(reference))):
        ours = _grams(answer, order)
        theirs = (
            zip(*[reference[at:] for at in range(order + 1)], strict=False) if order else reference
        )
        common = [gram for gram in theirs if gram in ours]
        matches[order] = count = len(common)
        if count < 2:  # a longer match would need two of these
            break
        if len(set(common)) < count:
            matches[order] = sum(min(n, ours[gram]) for gram, n in Counter(common).items())
    return matches


def _grams(text: Text, order: int) -> Counter[Any]:
    key = _grams, order
    if key not in text.derived:
        tokens = _tokens(text)
        shifted = [tokens[at:] for at in range(order + 1)]
        text.derived[key] = Counter(zip(*shifted, strict=False) if order else tokens)
    return text.derived[key]


def _bleu(matches: list[int], length: int, reference_length: int) -> float:
    orders, logs, smoothing = min(_ORDERS, length), 0.0, 1.0
    for order in range(orders):
        if not matches[order]:
            smoothing /= 2
        logs += math.log((matches[order] or smoothing) / (length - order))
    return math.exp(logs / orders + min(0.0, 1 - reference_length / length))


@metric("bleu", "Shared runs of one to four words, smoothed. Harsh on short answers.")
def bleu(comparison: Comparison) -> Values:
    answer, best = comparison.answer, 0.0
    present, length = _grams(answer, 0).keys(), len(_tokens(answer))
    for reference in map(_tokens, comparison.references):
        if not present.isdisjoint(reference):
            best = max(best, _bleu(_matches(answer, reference), length, len(reference)))
    return {"bleu": best}
