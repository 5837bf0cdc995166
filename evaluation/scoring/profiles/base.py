from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..comparison import Comparison


@dataclass(frozen=True, slots=True)
class Assessment:
    """What a profile makes of one answer."""

    score: float | None  # None: unscored, and `notes` says why
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    p_correct: float | None = None  # None: the free-text model gives it
    option: str | None = None
    read: str = ""  # what was taken from the answer, in words
    notes: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # joins the explanation; plain JSON


def unscored(reason: str) -> Assessment:
    return Assessment(None, notes=(reason,))


Assess = Callable[[Comparison], Assessment]


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    description: str
    assess: Assess  # `comparison.metrics` is filled in by then
    pass_mark: float = 0.70
    binary: bool = False  # scores are 0 or 1, so a run's threshold does not apply
    needs_encoder: bool = True
    blends_similarity: bool = False  # so it cannot be deferred
    needs_llm: bool = False  # then `comparison.llm` is set, and rows are assessed side by side
    extra_metrics: tuple[str, ...] = ()


def profile(name: str, description: str, **traits: Any) -> Callable[[Assess], Profile]:
    return lambda assess: Profile(name, description, assess, **traits)
