from ..comparison import Comparison
from .base import Assessment, profile

_SUREST = 0.999


@profile(
    "multiple_choice",
    "Right if the option that the answer commits to, by label or by text, is the key.",
    pass_mark=1.0,
    binary=True,
    needs_encoder=False,
)
def multiple_choice(comparison: Comparison) -> Assessment:
    pick, keys = comparison.pick, comparison.keys
    details = {"candidates": list(pick.candidates)} if len(pick.candidates) > 1 else {}
    right = pick.option in keys or (not keys and comparison.exact is not None)
    return Assessment(
        float(right),
        p_correct=_chance(comparison, right),
        option=pick.option,
        read=f"Option {pick.option}: {pick.how}" if pick.option else pick.how,
        details=details,
    )


def _chance(comparison: Comparison, right: bool) -> float:
    pick, keys = comparison.pick, comparison.keys
    if not comparison.answer.tokens:
        return 1 - _SUREST
    if not keys:  # the key is no option, so only its text can speak for the answer
        return comparison.p_correct if right else max(comparison.p_correct, 0.25)
    if pick.option is None:
        if not pick.candidates:
            return 0.02 if comparison.declines else 0.25
        return 0.6 / max(2, len(pick.candidates)) if set(keys) & set(pick.candidates) else 0.02
    sure = min(pick.confidence, _SUREST)
    if right:
        return sure
    # A misread answer meant one of the other options, and more often than not the key.
    return max((1 - sure) * 0.6, 1 - _SUREST)
