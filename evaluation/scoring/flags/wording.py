"""Flags on what the answer says."""

from .base import Outcome, flag, shortened


@flag(
    "conflicting_detail",
    "Close to the reference, but a number, unit, negation, name or word order differs.",
)
def conflicting_detail(outcome: Outcome) -> str | None:
    comparison = outcome.comparison
    if comparison.conflict:
        return comparison.conflict.reason
    if comparison.is_known_wrong and outcome.score >= outcome.pass_mark:
        return "It is closer to a known wrong answer than to any accepted one."
    for point in comparison.points or ():
        if point["state"] == "contradicted":
            return f"It contradicts the reference's “{shortened(point['text']).rstrip('.')}”."
    return None


@flag(
    "unsupported_claim", "The answer says something that its passages do not.", on_open_tasks=True
)
def unsupported_claim(outcome: Outcome) -> str | None:
    found = outcome.comparison.grounded
    if not found or not (claims := [*found.contradicted, *found.unsupported]):
        return None
    how = "A passage contradicts" if found.contradicted else "No passage supports"
    more = f", and {len(claims) - 1} more of its {found.claims} claims went unsupported"
    return f"{how} “{shortened(claims[0]).rstrip('.')}”{more if claims[1:] else ''}."


@flag(
    "refusal", "The answer declines, or is empty, and the reference does not.", on_open_tasks=True
)
def refusal(outcome: Outcome) -> str | None:
    comparison = outcome.comparison
    if not comparison.answer.tokens:
        reasoned = (comparison.case.response or "").strip()
        return "There is reasoning, but no answer after it." if reasoned else "The answer is empty."
    if comparison.ruling and comparison.is_no_answer:
        return f"{comparison.ruling.read.rstrip('.')}."
    if not comparison.declines:
        return None
    # A disclaimer before a plain answer declines nothing.
    answered = comparison.pick.option if comparison.choices else outcome.p_correct >= 0.8
    return None if answered else "The answer says that it cannot, or will not, tell."
