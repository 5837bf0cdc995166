"""Aspects that a curator can start from."""

from review.ledger.scorecards.aspects import Aspect
from review.ledger.scorecards.cards import REASONS

_FOUR = (1, 2, 3, 4)
_CAUSES = (
    "nothing useful retrieved",
    "passage ignored",
    "passage misread",
    "made up",
    "out of date",
)

STARTERS = {
    aspect.name: aspect
    for aspect in (
        Aspect("faithfulness", "How much of it do the passages support? 4 is all.", "scale", _FOUR),
        Aspect(
            "completeness", "How much of the question does it answer? 4 is all.", "scale", _FOUR
        ),
        Aspect("tone", "Is its tone right for the person who asked?", "yes_no"),
        Aspect("cause", "What went wrong?", "one_of", _CAUSES, when="incorrect"),
        Aspect("faults", "Select each part that is at fault.", "spans", ("false", "unsupported")),
        REASONS,
    )
}
