"""The two profiles that blend a lexical metric with similarity."""

from ..comparison import Comparison
from .base import Assessment, profile


def blend(comparison: Comparison, value: float, weight: float) -> float:
    return weight * value + (1 - weight) * comparison.metric("semantic_similarity")


@profile(
    "short_answer_qa",
    "Exact match, or word overlap and similarity. For terse answers.",
    blends_similarity=True,
)
def short_answer_qa(comparison: Comparison) -> Assessment:
    blended = blend(comparison, comparison.metric("token_f1"), comparison.config.short_f1_weight)
    return Assessment(max(comparison.metric("exact_match"), blended))


@profile(
    "long_reference_qa",
    "Overlap and similarity with a reference that is a passage.",
    blends_similarity=True,
)
def long_reference_qa(comparison: Comparison) -> Assessment:
    config = comparison.config
    return Assessment(
        max(
            blend(comparison, comparison.metric("rouge_l"), config.long_rouge_weight),
            blend(comparison, comparison.metric("token_f1"), config.long_f1_weight),
        )
    )
