"""Scores answers against references. Plain Python: no Django and no database."""

from .config import ScoringConfig
from .flags import FLAGS
from .metrics import METRICS
from .profiles import PROFILES
from .rows import result_fields, score
from .scorer import Scorer
from .types import DOUBTFUL, NO_REFERENCE, Case, Score, ScoringError

__all__ = [
    "DOUBTFUL",
    "FLAGS",
    "METRICS",
    "NO_REFERENCE",
    "PROFILES",
    "Case",
    "Score",
    "Scorer",
    "ScoringConfig",
    "ScoringError",
    "result_fields",
    "score",
]
