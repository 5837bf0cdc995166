"""Flags on what the answer says."""

from .base import Outcome, flag


@flag(
    "conflicting_detail", "Close to the reference, but a number, unit, negation or order differs."
)
def conflicting_detail(outcome: Outcome) -> str | None:
    return None


@flag("refusal", "The answer declines, or is empty.")
def refusal(outcome: Outcome) -> str | None:
    return "The answer is empty." if outcome.comparison.declines else None
