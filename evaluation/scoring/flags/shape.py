"""Flags on a task or an answer that does not fit its profile."""

import re

from .. import facts
from .base import Outcome, flag

_SHORT_NUMBER = re.compile(r"-?\d{1,3}(\.\d)?")


@flag("reference_shape_warning", "The reference does not fit the profile.")
def reference_shape_warning(outcome: Outcome) -> str | None:
    comparison, case = outcome.comparison, outcome.comparison.case
    if outcome.profile == "multiple_choice":
        if not comparison.choices:
            return "The task has no options."
        return None if comparison.keys else "The key is none of the options."
    by_words = outcome.profile == "calibrated_qa" and not comparison.meaning
    if (by_words or outcome.profile == "short_answer_qa") and comparison.is_passage:
        return "The reference is a passage, and this profile is for short answers."
    if outcome.profile == "factual_knowledge":
        return _bare_number(case.facts or case.expected_output)
    return None


def _bare_number(wanted: str) -> str | None:
    variants = (variant for fact in facts.parse(wanted) for variant in fact)
    bare = next(filter(_SHORT_NUMBER.fullmatch, variants), None)
    return bare and f"The fact “{bare}” is a bare short number, which can match by accident."


@flag("ambiguous_choice", "No single option could be read from the answer.")
def ambiguous_choice(outcome: Outcome) -> str | None:
    comparison = outcome.comparison
    if outcome.profile != "multiple_choice" or not comparison.choices:
        return None
    if comparison.pick.option:
        return None
    if len(comparison.pick.candidates) > 1:
        return f"The answer could mean {' or '.join(comparison.pick.candidates)}."
    return "The answer commits to no option."
