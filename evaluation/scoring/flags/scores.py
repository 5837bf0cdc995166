"""Flags that the numbers alone raise."""

from ..types import DOUBTFUL, NO_REFERENCE
from .base import Outcome, flag

_SPREAD = {
    "exact_match": "exact match",
    "token_f1": "token F1",
    "semantic_similarity": "similarity",
    "rouge_l": "ROUGE-L",
}


@flag("high_review_priority", "The score is low: the answer is probably wrong or missing.")
def high_review_priority(outcome: Outcome) -> str | None:
    low = outcome.comparison.config.low_score
    return f"The score, {outcome.score:.2f}, is under {low:.2f}." if outcome.score < low else None


@flag("near_threshold", "The score is close to the pass mark.")
def near_threshold(outcome: Outcome) -> str | None:
    if outcome.score < outcome.comparison.config.low_score:
        return None
    score, mark = f"{outcome.score:.2f}", f"{outcome.pass_mark:.2f}"
    if outcome.score < outcome.pass_mark:
        if score == mark:
            return f"The score is just under the pass mark of {mark}."
        return f"The score, {score}, falls short of {mark}."
    if outcome.profile == "calibrated_qa" and outcome.passed and outcome.priority >= DOUBTFUL:
        if score == mark:
            return f"The score only just reaches the pass mark of {mark}."
        return f"The score, {score}, is not far above {mark}."
    return None


@flag("metric_disagreement", "The metrics tell different stories, and the verdict is in doubt.")
def metric_disagreement(outcome: Outcome) -> str | None:
    config, metrics = outcome.comparison.config, outcome.comparison.metrics
    if outcome.priority < config.beyond_doubt:
        return None
    values = [
        (value, word) for name, word in _SPREAD.items() if (value := metrics[name]) is not None
    ]
    (low, lowest), (high, highest) = min(values), max(values)
    if high - low < config.disagreement_spread:
        return None
    return f"The {highest} is {high:.2f}, but the {lowest} is {low:.2f}."


@flag("contains_only_credit", "The reference appears in the answer, which does not pass.")
def contains_only_credit(outcome: Outcome) -> str | None:
    metric = outcome.comparison.metric
    if metric("contains_match") and not metric("exact_match") and not outcome.passed:
        return "A reference stands in the answer, yet the answer does not pass."
    return None


@flag(
    "doubtful_verdict",
    "The profile and p_correct point different ways.",
    last_resort=True,
    on_open_tasks=True,
)
def doubtful_verdict(outcome: Outcome) -> str | None:
    if outcome.priority < DOUBTFUL:
        return None
    if outcome.profile == NO_REFERENCE:
        grounded = outcome.comparison.grounded
        backing = "its passages leave doubt" if grounded else "no passage vouches for the answer"
        return f"There is no reference, and {backing}."
    verdict = "passes" if outcome.passed else "fails"
    return f"It {verdict}, with a {outcome.p_correct:.0%} chance that a person would accept it."
