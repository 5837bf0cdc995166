from ..comparison import Comparison
from .base import Values, metric


@metric("exact_match", "The answer equals a reference, apart from case, punctuation and articles.")
def exact_match(comparison: Comparison) -> Values:
    return {"exact_match": float(comparison.exact is not None)}


@metric("contains_match", "A reference stands somewhere in the answer. A diagnostic only.")
def contains_match(comparison: Comparison) -> Values:
    answer = comparison.answer.padded
    return {"contains_match": float(any(text.padded in answer for text in comparison.references))}
