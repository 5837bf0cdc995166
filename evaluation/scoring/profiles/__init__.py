"""A profile turns metrics into one score, and says where it passes."""

from ..comparison import Comparison
from .answer_correctness import answer_correctness
from .base import Assessment, Profile, profile
from .blends import long_reference_qa, short_answer_qa
from .calibrated_qa import calibrated_qa
from .factual_knowledge import factual_knowledge
from .multiple_choice import multiple_choice


@profile("source_preserved", "The profile that each task names, or else the one that suits it.")
def source_preserved(comparison: Comparison) -> Assessment:
    return profile_for(comparison).assess(comparison)


def profile_for(comparison: Comparison) -> Profile:
    case = comparison.case
    for name in (comparison.config.profile, case.profile):
        if name in PROFILES and name != source_preserved.name:
            return PROFILES[name]
    if case.choices:
        return multiple_choice
    if case.facts.strip():
        return factual_knowledge
    return long_reference_qa if comparison.is_passage and not comparison.meaning else calibrated_qa


PROFILES: dict[str, Profile] = {
    profile.name: profile
    for profile in (
        source_preserved,
        calibrated_qa,
        multiple_choice,
        short_answer_qa,
        long_reference_qa,
        factual_knowledge,
        answer_correctness,
    )
}
