from ..comparison import Comparison
from .base import Assessment, profile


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
        metrics={
            "factual_knowledge": float(facts.exact),
            "factual_knowledge_quasi_exact": float(facts.quasi_exact),
        },
        read=". ".join(f"{label}: {'; '.join(texts)}" for label, texts in parts if texts),
    )
