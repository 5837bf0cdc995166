"""A profile turns metrics into one score, and says where it passes."""

from .answer_correctness import answer_correctness
from .base import Profile
from .blends import long_reference_qa, short_answer_qa
from .calibrated_qa import calibrated_qa
from .factual_knowledge import factual_knowledge
from .multiple_choice import multiple_choice
from .source_preserved import source_preserved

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
