"""Every setting that a scoring can override, in a form that can be stored."""

import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from .types import ScoringError

BACK_ENDS = ("onnx", "sentence-transformers", "openai", "lexical")
_BLENDS = (
    "short_f1_weight",
    "long_rouge_weight",
    "long_f1_weight",
    "statement_f1_weight",
)
_MARKS = (
    "low_score",
    "disagreement_spread",
    "beyond_doubt",
    "high_recall",
    "near_zero_recall",
    "high_similarity",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ScoringConfig:
    profile: str = "source_preserved"
    threshold: float | None = None  # replaces the pass mark of every profile that is not 0 or 1
    similarity: str = "onnx"
    model: str = ""  # empty: the back end's own default
    weights: Mapping[str, Any] | None = None  # from `calibration.fit`; None: the shipped ones
    min_recall: float | None = None  # a free-text answer with less FMEval recall does not pass
    extra_metrics: tuple[str, ...] = ()  # "bertscore", "fmeval"
    llm_model: str = ""  # who marks statements for answer_correctness
    llm_endpoint: str = ""
    passage_words: int = 30  # a reference of this many words is a passage

    # Blends. Similarity takes the rest of each.
    short_f1_weight: float = 0.65
    long_rouge_weight: float = 0.55
    long_f1_weight: float = 0.5
    statement_f1_weight: float = 0.75

    # Flags
    low_score: float = 0.40
    disagreement_spread: float = 0.5
    beyond_doubt: float = 0.1  # the priority under which metrics may disagree unflagged
    high_recall: float = 0.6
    near_zero_recall: float = 0.2
    high_similarity: float = 0.7

    def __post_init__(self) -> None:
        # The registries' own modules read a config, so they cannot be imported above.
        from .metrics import METRICS
        from .profiles import PROFILES

        extra = self.extra_metrics
        if not isinstance(extra, str | list | tuple):
            raise ScoringError(f"extra_metrics must be a list of names, not {extra!r}.")
        object.__setattr__(
            self, "extra_metrics", (extra,) if isinstance(extra, str) else tuple(extra)
        )
        _one_of("profile", self.profile, tuple(PROFILES))
        _one_of("similarity back end", self.similarity, BACK_ENDS)
        for name in self.extra_metrics:
            _one_of("metric", name, tuple(METRICS))
        for name in (*_BLENDS, *_MARKS):
            _fraction(name, getattr(self, name))
        for name in ("threshold", "min_recall"):
            if getattr(self, name) is not None:
                _fraction(name, getattr(self, name))
        for name in ("model", "llm_model", "llm_endpoint"):
            if not isinstance(getattr(self, name), str):
                raise ScoringError(f"{name} must be text, not {getattr(self, name)!r}.")
        if not isinstance(self.passage_words, int) or self.passage_words < 1:
            raise ScoringError("passage_words must be a whole number, 1 or more.")
        if "bertscore" in self.extra_metrics and self.similarity in ("lexical", "openai"):
            raise ScoringError(
                "BERTScore needs a vector for each token: "
                "choose the onnx or sentence-transformers back end."
            )

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "extra_metrics": list(self.extra_metrics)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "ScoringConfig":
        """Missing keys take defaults and unknown ones are ignored, so old scorings keep opening."""
        known = {field.name for field in fields(cls)}
        return cls(**{name: value for name, value in stored.items() if name in known})

    @classmethod
    def from_env(cls, **overrides: Any) -> "ScoringConfig":
        """The CAPBENCH_* variables, then each override that is not None."""
        known = [field.name for field in fields(cls)]
        for name in overrides:
            _one_of("setting", name, tuple(known))
        given = {name: value for name, value in overrides.items() if value is not None}
        back_end = os.environ.get("CAPBENCH_SIMILARITY", "").strip().lower() or "onnx"
        # The environment's model belongs to the environment's back end.
        if given.setdefault("similarity", back_end) == back_end:
            given.setdefault("model", os.environ.get("CAPBENCH_ENCODER", "").strip())
        given.setdefault("llm_model", os.environ.get("CAPBENCH_LLM_MODEL", "").strip())
        return cls(**given)


def _one_of(what: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise ScoringError(f"Unknown {what} {value!r}. Choose from: {', '.join(allowed)}.")


def _fraction(name: str, value: object) -> None:
    number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (number and math.isfinite(value) and 0 <= value <= 1):  # type: ignore[arg-type,operator]
        raise ScoringError(f"{name} must be a number from 0 to 1, not {value!r}.")
