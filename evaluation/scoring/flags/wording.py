"""Flags on what the answer says."""

from .base import Outcome, flag


@flag(
    "conflicting_detail",
    "Close to the reference, but a number, unit, negation, name or word order differs.",
)
def conflicting_detail(outcome: Outcome) -> str | None:
    comparison = outcome.comparison
    if comparison.conflict:
        return comparison.conflict.reason
    if comparison.known_wrong and outcome.score >= outcome.pass_mark:
        return "It is closer to a known wrong answer than to any accepted one."
    return None


@flag("refusal", "The answer declines, or is empty, and the reference does not.")
def refusal(outcome: Outcome) -> str | None:
    comparison = outcome.comparison
    if not comparison.answer.tokens:
        reasoned = (comparison.case.response or "").strip()
        return "There is reasoning, but no answer after it." if reasoned else "The answer is empty."
    if not comparison.declines:
        return None
    # A disclaimer before a plain answer declines nothing.
    answered = comparison.pick.option if comparison.choices else outcome.p_correct >= 0.8
    return None if answered else "The answer says that it cannot, or will not, tell."
