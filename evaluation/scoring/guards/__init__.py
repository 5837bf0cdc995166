"""Rules that hold whatever p_correct was fitted on. Each finds one way to be close, yet wrong."""

from ..matching.match import Match
from .base import Conflict
from .conclusions import other_conclusion
from .guesses import other_alternative, several_guesses
from .lookalikes import missing_item, other_name
from .near_copies import altered_copy
from .negation import negated, opposite_reply
from .order import different_order
from .quantities import different_date, different_number, different_unit

GUARDS = (
    opposite_reply,
    different_date,
    different_number,
    different_unit,
    negated,
    other_conclusion,
    several_guesses,
    other_alternative,
    different_order,
    altered_copy,
    other_name,
    missing_item,
)


def conflict(match: Match) -> Conflict | None:
    for guard in GUARDS:
        if found := guard(match):
            return found
    return None
