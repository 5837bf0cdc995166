"""Flags say why a result deserves a look; `priority` says in what order."""

from .base import Flag
from .facts import accidental_fact_match, alternative_wording, possible_hallucination
from .scores import (
    contains_only_credit,
    doubtful_verdict,
    high_review_priority,
    metric_disagreement,
    near_threshold,
)
from .shape import ambiguous_choice, reference_shape_warning
from .wording import conflicting_detail, refusal, unsupported_claim

FLAGS: dict[str, Flag] = {
    flag.name: flag
    for flag in (
        high_review_priority,
        near_threshold,
        metric_disagreement,
        contains_only_credit,
        reference_shape_warning,
        ambiguous_choice,
        possible_hallucination,
        accidental_fact_match,
        alternative_wording,
        conflicting_detail,
        unsupported_claim,
        refusal,
        doubtful_verdict,
    )
}
