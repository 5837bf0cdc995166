from ..comparison import Comparison
from .base import Assessment, profile

# Not fitted: the free-text model reads the reference, and knows nothing of a task's facts.
_FACTS_FOUND, _MAYBE_BY_ACCIDENT, _FACTS_MISSING = 0.95, 0.5, 0.4


@profile(
    "factual_knowledge",
    "Right if the answer holds the task's facts: any of <OR>, all of <AND>.",
    pass_mark=1.0,
    binary=True,
    extra_metrics=("fmeval",),
)
def factual_knowledge(comparison: Comparison) -> Assessment:
    facts = comparison.facts
    parts = (("Found", facts.found), ("Missing", facts.missing))
    return Assessment(
        float(facts.holds or comparison.accepted),
        p_correct=_chance(comparison),
        metrics={
            "factual_knowledge": float(facts.exact),
            "factual_knowledge_quasi_exact": float(facts.quasi_exact),
        },
        read=". ".join(f"{label}: {'; '.join(texts)}" for label, texts in parts if texts),
    )


def _chance(comparison: Comparison) -> float | None:
    if not comparison.case.facts:
        return None
    if not comparison.facts.holds:
        return min(comparison.p_correct, _FACTS_MISSING)
    if comparison.conflict:
        return comparison.conflict.ceiling
    related = comparison.metric("recall_over_words") > comparison.config.near_zero_recall
    if related or comparison.facts.bare:
        return max(comparison.p_correct, _FACTS_FOUND)
    return _MAYBE_BY_ACCIDENT
