"""Sentence BLEU as sacreBLEU computes it: 13a tokens, lower case, exponential smoothing."""

import math
import re
import unicodedata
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


def _matches(answer: list[str], reference: list[str], places: dict[str, list[int]]) -> list[int]:
    """Clipped n-gram matches of each order. Only n-grams whose start matched are looked for."""
    matches = [0] * _ORDERS
    alive = [(at, places[token]) for at, token in enumerate(reference) if token in places]
    for order in range(_ORDERS):
        used: dict[int, int] = {}  # an n-gram is known by where it first stands in the answer
        for _, starts in alive:
            if used.get(starts[0], 0) < len(starts):
                used[starts[0]] = used.get(starts[0], 0) + 1
                matches[order] += 1
        if order + 1 < _ORDERS:
            alive = _extended(answer, reference, alive, order + 1)
        if not alive:
            break
    return matches


def _extended(
    answer: list[str], reference: list[str], alive: list[tuple[int, list[int]]], length: int
) -> list[tuple[int, list[int]]]:
    followers: dict[int, dict[str, list[int]]] = {}
    longer = []
    for at, starts in alive:
        if at + length >= len(reference):
            continue
        if (by_token := followers.get(starts[0])) is None:
            by_token = followers[starts[0]] = {}
            for start in starts:
                if start + length < len(answer):
                    by_token.setdefault(answer[start + length], []).append(start)
        if found := by_token.get(reference[at + length]):
            longer.append((at, found))
    return longer


def _bleu(matches: list[int], length: int, reference_length: int) -> float:
    orders, logs, smoothing = min(_ORDERS, length), 0.0, 1.0
    for order in range(orders):
        if not matches[order]:
            smoothing /= 2
        logs += math.log((matches[order] or smoothing) / (length - order))
    return math.exp(logs / orders + min(0.0, 1 - reference_length / length))


@metric("bleu", "Shared runs of one to four words, smoothed. Harsh on short answers.")
def bleu(comparison: Comparison) -> Values:
    answer, best = _tokens(comparison.answer), 0.0
    places: dict[str, list[int]] = {}
    for at, token in enumerate(answer):
        places.setdefault(token, []).append(at)
    for reference in map(_tokens, comparison.references):
        if not places.keys().isdisjoint(reference):
            matches = _matches(answer, reference, places)
            best = max(best, _bleu(matches, len(answer), len(reference)))
    return {"bleu": best}
