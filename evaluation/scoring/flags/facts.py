"""Facts read together with word recall, as FMEval's authors advise."""

from .base import Outcome, flag


def _recall(outcome: Outcome) -> float | None:
    """Word recall, on a task that has facts. Recall of the facts themselves would say nothing."""
    case = outcome.comparison.case
    if not case.facts.strip() or not (case.expected_output or case.references):
        return None
    return outcome.comparison.metrics.get("recall_over_words")


@flag("possible_hallucination", "The wording matches the reference, but a fact is missing.")
def possible_hallucination(outcome: Outcome) -> str | None:
    comparison, recall = outcome.comparison, _recall(outcome)
    if recall is None or recall < comparison.config.high_recall or comparison.facts.holds:
        return None
    return f"It has {recall:.0%} of the reference's words, but not “{comparison.facts.missing[0]}”."


@flag("accidental_fact_match", "The facts appear, in an answer that is otherwise unrelated.")
def accidental_fact_match(outcome: Outcome) -> str | None:
    comparison, recall = outcome.comparison, _recall(outcome)
    if recall is None or recall > comparison.config.near_zero_recall or not comparison.facts.holds:
        return None
    if comparison.facts.bare:
        return None
    return f"It has “{comparison.facts.found[0]}”, but {recall:.0%} of the reference's words."


@flag("alternative_wording", "A fact is missing, but the answer may say it in other words.")
def alternative_wording(outcome: Outcome) -> str | None:
    comparison, recall = outcome.comparison, _recall(outcome)
    config, similarity = comparison.config, comparison.metric("semantic_similarity")
    if recall is None or comparison.facts.holds or similarity < config.high_similarity:
        return None
    if not config.near_zero_recall < recall < config.high_recall:
        return None
    return f"“{comparison.facts.missing[0]}” is missing, yet similarity is {similarity:.2f}."
