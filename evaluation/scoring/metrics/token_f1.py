from collections import Counter

from ..comparison import Comparison
from ..text import Text, once_per_text
from .base import Values, f_measure, metric


@once_per_text
def _counts(text: Text) -> Counter[str]:
    return Counter(text.tokens)


def overlap(answer: Text, reference: Text) -> tuple[float, float, float]:
    """F1, precision and recall over tokens as multisets."""
    ours = _counts(answer)
    common = [token for token in reference.tokens if token in ours]
    if not common:
        return 0.0, 0.0, 0.0
    shared = len(common)
    if shared > 1 and len(set(common)) < shared:
        shared = sum(min(n, ours[token]) for token, n in Counter(common).items())
    precision, recall = shared / len(answer.tokens), shared / len(reference.tokens)
    return f_measure(precision, recall), precision, recall


@metric("token_f1", "The words that answer and reference share, against the length of both.")
def token_f1(comparison: Comparison) -> Values:
    overlaps = [overlap(comparison.answer, text) for text in comparison.references]
    f1, precision, recall = max(overlaps, default=(0.0, 0.0, 0.0))
    return {"token_f1": f1, "token_precision": precision, "token_recall": recall}
