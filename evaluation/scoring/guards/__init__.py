"""Rules that hold whatever p_correct was fitted on. Each finds one way to be close, yet wrong."""

from ..matching.match import Match
from .base import Conflict
from .conclusions import other_conclusion
from .guesses import other_alternative, several_guesses
from .lookalikes import other_name
from .near_copies import altered_copy
from .negation import negated, opposite_reply
from .order import different_order
from .parts import different_formula, missing_item
from .quantities import different_date, different_number, different_unit, other_count, wider_number
from .working import other_result

GUARDS = (
    opposite_reply,
    different_date,
    different_number,
    different_unit,
    wider_number,
    other_count,
    negated,
    other_conclusion,
    other_result,
    several_guesses,
    other_alternative,
    different_order,
    altered_copy,
    other_name,
    missing_item,
    different_formula,
)


def conflict(match: Match) -> Conflict | None:
    for guard in GUARDS:
        if found := guard(match):
            return found
    return None
