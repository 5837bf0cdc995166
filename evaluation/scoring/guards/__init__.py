"""Rules that hold whatever p_correct was fitted on. Each finds one way to be close, yet wrong."""

from dataclasses import replace

from ..kinds import figures_met
from ..matching.match import Match
from ..matching.replies import polarity
from .base import FIRM, SOFT, UNSURE, Conflict
from .guesses import other_conclusion, several_guesses
from .lookalikes import other_name
from .near_copies import altered_copy, is_rephrased, missing_item
from .negation import negated, opposite_reply
from .order import swapped_roles
from .quantities import different_date, different_number, different_unit

__all__ = ["FIRM", "SOFT", "UNSURE", "Conflict", "best_match", "conflict", "is_rephrased"]

GUARDS = (
    opposite_reply,
    different_date,
    different_number,
    different_unit,
    negated,
    other_conclusion,
    several_guesses,
    swapped_roles,
    altered_copy,
    other_name,
    missing_item,
)
_TRIED = 4  # further references to try when the closest one conflicts


def conflict(match: Match) -> Conflict | None:
    for guard in GUARDS:
        if found := guard(match):
            on_numbers = found.firm and guard in (different_number, altered_copy)
            if not on_numbers or len(match.content) <= 3:
                return found
            if kept := _in_a_sentence(found, match):
                return kept
    return None


def _in_a_sentence(found: Conflict, match: Match) -> Conflict | None:
    """A sentence's figures may be rounded, or be only the grounds for its yes or no."""
    answer = match.answer
    met, wanted = figures_met(answer.text, answer.question, match.reference)
    if met == wanted > 0:
        return None
    said = polarity(match.reference)
    return (
        replace(found, firm=False) if said is not None and said == polarity(answer.text) else found
    )


def best_match(matches: list[Match]) -> tuple[Match, Conflict | None]:
    """The fullest match, unless it conflicts and another as full does not."""
    best, *others = matches
    if found := conflict(best):
        # "1969" is met even where "20 July 1969" is not.
        for other in others[:_TRIED]:
            whole = other.share_met == 1 and other.in_question <= best.in_question
            if whole and conflict(other) is None:
                return other, None
    return best, found
