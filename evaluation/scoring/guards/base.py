from dataclasses import dataclass

from ..matching.match import Match

# The most that p_correct can be under a conflict. Both fail, and both stay doubtful.
FIRM, SOFT = 0.25, 0.45
UNSURE = 0.75  # passes, but stays doubtful


@dataclass(frozen=True, slots=True)
class Conflict:
    reason: str  # for the reviewer
    ceiling: float = FIRM
    firm: bool = False  # no reading of meaning lifts it: a number, a date, a denial, guesses


def is_foreign(match: Match, at: int) -> bool:
    """Whether a word of the answer is neither the question's nor the reference's."""
    key = match.answer.terms.keys[at]
    return key not in match.answer.asked and key not in match.terms.present


def is_unaccepted(match: Match, at: int) -> bool:
    """Whether it is not in any other reference, either."""
    return is_foreign(match, at) and match.answer.terms.keys[at] not in match.answer.accepted
