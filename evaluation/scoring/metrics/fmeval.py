"""QA accuracy by FMEval's own rules, so that figures can be set beside that tool's."""

from ..comparison import Comparison
from ..text import Text, once_per_text, quasi
from .base import Values, f_measure, metric


@once_per_text
def _words(text: Text) -> frozenset[str]:
    return frozenset(quasi(text.raw).split())


@metric("fmeval", "FMEval's QA accuracy: recall is closeness, precision conciseness.", main=False)
def fmeval(comparison: Comparison) -> Values:
    answer, references = comparison.answer, comparison.references
    ours, plain = _words(answer), quasi(answer.raw)
    pairs = [
        (shared / len(ours), shared / len(theirs))
        for theirs in map(_words, references)
        if (shared := len(ours & theirs))
    ] or [(0.0, 0.0)]
    return {
        "recall_over_words": max(recall for _, recall in pairs),
        "precision_over_words": max(precision for precision, _ in pairs),
        "f1_over_words": max(f_measure(*pair) for pair in pairs),
        "fmeval_exact_match": float(any(text.raw == answer.raw for text in references)),
        "fmeval_quasi_exact_match": float(
            bool(answer.raw) and any(quasi(text.raw) == plain for text in references)
        ),
    }
