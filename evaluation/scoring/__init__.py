"""Scores answers against references. Plain Python: no Django and no database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .types import DOUBTFUL, NO_REFERENCE, Case, Score, ScoringError

if TYPE_CHECKING:
    from .config import ScoringConfig
    from .flags import FLAGS
    from .metrics import METRICS
    from .profiles import PROFILES
    from .rows import result_fields, score
    from .scorer import Scorer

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
_MODULES = {
    "FLAGS": "flags",
    "METRICS": "metrics",
    "PROFILES": "profiles",
    "Scorer": "scorer",
    "ScoringConfig": "config",
    "result_fields": "rows",
    "score": "rows",
}


def __getattr__(name: str) -> Any:
    """Every command imports this package, and few of them score."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
