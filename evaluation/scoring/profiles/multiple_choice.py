from ..comparison import Comparison
from .base import Assessment, profile


@profile(
    "multiple_choice",
    "Right if the option that the answer commits to, by label or by text, is the key.",
    pass_mark=1.0,
    binary=True,
    needs_encoder=False,
)
def multiple_choice(comparison: Comparison) -> Assessment:
    if not comparison.choices:
        return Assessment(float(comparison.accepted))
    pick = comparison.pick
    return Assessment(
        float(pick.option in comparison.keys or comparison.accepted),
        option=pick.option,
        read=f"Option {pick.option}: {pick.how}" if pick.option else pick.how,
        details={"candidates": list(pick.candidates)} if len(pick.candidates) > 1 else {},
    )
