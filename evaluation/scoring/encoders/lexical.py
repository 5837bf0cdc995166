"""Similarity for machines with no model: the cosine of two sets of character trigrams."""

import math

from ..metrics.base import once_per_text
from ..text import Text


@once_per_text
def trigrams(text: Text) -> frozenset[str]:
    padded = text.padded
    return frozenset([padded[at : at + 3] for at in range(len(padded) - 2)])


def similarity(answer: Text, reference: Text) -> float:
    ours, theirs = trigrams(answer), trigrams(reference)
    return len(ours & theirs) / math.sqrt(len(ours) * len(theirs)) if ours and theirs else 0.0
