"""ROUGE by rouge-score. ROUGE-L, which every row gets, has the same value from rapidfuzz."""

import re
import unicodedata
from functools import cache
from types import SimpleNamespace
from typing import Any

from rapidfuzz.distance import LCSseq

from ..comparison import Comparison
from ..text import Text, once_per_text
from ..tokens import UNSPACED
from .base import Values, f_measure, metric

_ASCII = re.compile("[a-z0-9]+")


@cache
def _any_script() -> Any:
    import regex

    word = rf"[\p{{L}}\p{{Nd}}--[{UNSPACED}]][\p{{L}}\p{{M}}\p{{Nd}}--[{UNSPACED}]]*"
    return regex.compile(rf"{word}|[\p{{L}}\p{{Nd}}]\p{{M}}*", regex.V1)


def tokenize(text: str) -> list[str]:
    """rouge-score's tokens on English text; other scripts are kept where it would drop them."""
    if text.isascii():
        return _ASCII.findall(text.lower())
    return _any_script().findall(unicodedata.normalize("NFC", text.lower()))


@once_per_text
def _hashes(text: Text) -> list[int]:
    # rapidfuzz would hash each token again for every reference.
    return [hash(token) for token in tokenize(text.raw)]


@metric("rouge_l", "The longest run of words, gaps allowed, that answer and reference share.")
def rouge_l(comparison: Comparison) -> Values:
    answer, best = _hashes(comparison.answer), 0.0
    present = set(answer)
    for reference in map(_hashes, comparison.references):
        if not present.isdisjoint(reference):
            shared = LCSseq.similarity(reference, answer)
            best = max(best, f_measure(shared / len(answer), shared / len(reference)))
    return {"rouge_l": best}


@metric("rouge_1", "The single words that answer and reference share.", main=False)
def rouge_1(comparison: Comparison) -> Values:
    return {"rouge_1": _best("rouge1", comparison)}


@metric("rouge_2", "The pairs of words that answer and reference share.", main=False)
def rouge_2(comparison: Comparison) -> Values:
    return {"rouge_2": _best("rouge2", comparison)}


def _best(kind: str, comparison: Comparison) -> float:
    from rouge_score.rouge_scorer import RougeScorer  # a second to import

    scorer = RougeScorer([kind], tokenizer=SimpleNamespace(tokenize=tokenize))
    references = [text.raw for text in comparison.references]
    return float(scorer.score_multi(references, comparison.answer.raw)[kind].fmeasure)
