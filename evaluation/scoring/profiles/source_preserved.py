from collections.abc import Mapping

from ..comparison import Comparison
from .base import Assessment, Profile, profile


@profile("source_preserved", "The profile that each task names, or else the one that suits it.")
def source_preserved(comparison: Comparison) -> Assessment:
    from . import PROFILES

    return profile_for(comparison, PROFILES).assess(comparison)


def profile_for(comparison: Comparison, profiles: Mapping[str, Profile]) -> Profile:
    case = comparison.case
    for name in (comparison.config.profile, case.profile):
        if name in profiles and name != source_preserved.name:
            return profiles[name]
    if case.choices:
        return profiles["multiple_choice"]
    if case.facts.strip():
        return profiles["factual_knowledge"]
    return profiles["long_reference_qa" if comparison.is_passage else "calibrated_qa"]
