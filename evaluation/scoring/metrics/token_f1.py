from ..comparison import Comparison
from ..text import Text, once_per_text
from .base import Values, clipped, f_measure, metric


@once_per_text
def _present(text: Text) -> frozenset[str]:
    return frozenset(text.tokens)


def overlap(answer: Text, reference: Text) -> tuple[float, float, float]:
    """F1, precision and recall over tokens as multisets."""
    if not (shared := clipped(reference.tokens, answer.tokens, _present(answer))):
        return 0.0, 0.0, 0.0
    precision, recall = shared / len(answer.tokens), shared / len(reference.tokens)
    return f_measure(precision, recall), precision, recall


@metric("token_f1", "The words that answer and reference share, against the length of both.")
def token_f1(comparison: Comparison) -> Values:
    answer, present = comparison.answer, _present(comparison.answer)
    overlaps = [
        overlap(answer, t) for t in comparison.references if not present.isdisjoint(t.tokens)
    ]
    f1, precision, recall = max(overlaps, default=(0.0, 0.0, 0.0))
    return {"token_f1": f1, "token_precision": precision, "token_recall": recall}
