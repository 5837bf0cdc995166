"""BERTScore without idf weights or rescaling, on the last layer of the scoring's encoder."""

from typing import TYPE_CHECKING

from ..comparison import Comparison
from .base import Values, f_measure, metric

if TYPE_CHECKING:
    import numpy as np


def greedy_match(answer: "np.ndarray", reference: "np.ndarray") -> tuple[float, float, float]:
    """F1, precision and recall, from one unit vector for each token."""
    if not len(answer) or not len(reference):
        return 0.0, 0.0, 0.0
    cosines = (answer @ reference.T).clip(0, 1)
    precision, recall = float(cosines.max(axis=1).mean()), float(cosines.max(axis=0).mean())
    return f_measure(precision, recall), precision, recall


@metric("bertscore", "Each token paired with its closest in meaning on the other side.", main=False)
def bertscore(comparison: Comparison) -> Values:
    names = ("bertscore", "bertscore_precision", "bertscore_recall")
    return dict(zip(names, comparison.bertscore or (None, None, None), strict=True))
