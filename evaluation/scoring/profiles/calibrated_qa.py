from ..comparison import Comparison
from .base import Assessment, profile


@profile(
    "calibrated_qa",
    "The chance that a person would accept the answer. For free text, terse or chatty.",
    pass_mark=0.5,
)
def calibrated_qa(comparison: Comparison) -> Assessment:
    return Assessment(comparison.p_correct)
