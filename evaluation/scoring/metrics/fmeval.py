"""QA accuracy by FMEval's own rules, so that figures can be set beside that tool's."""

import string

from ..comparison import Comparison
from ..text import Text, once_per_text
from ..tokens import ARTICLES
from .base import Values, f_measure, metric

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def quasi(text: str) -> str:
    """Lower case, with ASCII punctuation deleted and articles dropped."""
    words = text.lower().translate(_NO_PUNCTUATION).split()
    return " ".join(word for word in words if word not in ARTICLES)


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
