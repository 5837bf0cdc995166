from ..comparison import Comparison
from .base import Values, metric


@metric("semantic_similarity", "How close answer and reference are in meaning, by an encoder.")
def semantic_similarity(comparison: Comparison) -> Values:
    return {"semantic_similarity": comparison.similarity}
