"""Similarity for machines with no model: the characters that two texts share, in order."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from ..text import Text

_LONGEST = 5000  # characters; the cost is the product of both lengths
_CHANCE = 0.3  # what two unrelated texts of one length share


def similarity(answer: Text, references: Sequence[Text]) -> float:
    best = process.extractOne(
        answer.normal[:_LONGEST],
        [text.normal[:_LONGEST] for text in references],
        scorer=fuzz.token_sort_ratio,
    )
    return max(0.0, (best[1] / 100 - _CHANCE) / (1 - _CHANCE)) if best and answer.tokens else 0.0
