"""The settings of one scoring: checked, and in a form that can be stored."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from .metrics import METRICS
from .profiles import PROFILES
from .settings import SCORER, Settings
from .types import ScoringError

BACK_ENDS = ("onnx", "sentence-transformers", "openai", "lexical")
_FRACTIONS = (
    *("short_f1_weight", "long_rouge_weight", "long_f1_weight", "statement_f1_weight"),
    *("low_score", "disagreement_spread", "beyond_doubt"),
    *("high_recall", "near_zero_recall", "high_similarity"),
)
_OPTIONAL_FRACTIONS = ("threshold", "min_recall", "tolerance")
_LISTS = ("extra_metrics", "metric_columns")
_TEXTS = ("model", "meaning", "meaning_missing", "llm_model", "llm_endpoint")


@dataclass(frozen=True, kw_only=True)
class ScoringConfig(Settings):
    def __post_init__(self) -> None:
        for name in _LISTS:
            object.__setattr__(self, name, _names(name, getattr(self, name)))
        self._check_values()
        _one_of("profile", self.profile, tuple(PROFILES))
        _one_of("similarity back end", self.similarity, BACK_ENDS)
        for name in self.extra_metrics:
            _one_of("metric", name, tuple(METRICS))
        if taken := sorted({*METRICS, "score", "p_correct"}.intersection(self.metric_columns)):
            raise ScoringError(f"CapBench has its own {taken[0]}. Rename that column.")
        if "bertscore" in self.extra_metrics and self.similarity in ("lexical", "openai"):
            raise ScoringError(
                "BERTScore needs a vector for each token: "
                "choose the onnx or sentence-transformers back end."
            )

    def _check_values(self) -> None:
        given = (name for name in _OPTIONAL_FRACTIONS if getattr(self, name) is not None)
        for name in (*_FRACTIONS, *given):
            _fraction(name, getattr(self, name))
        for name in _TEXTS:
            if not isinstance(getattr(self, name), str):
                raise ScoringError(f"{name} must be text, not {getattr(self, name)!r}.")
        for name in ("passage_words", "scorer"):
            if not isinstance(getattr(self, name), int) or getattr(self, name) < 1:
                raise ScoringError(f"{name} must be a whole number, 1 or more.")

    @property
    def is_current(self) -> bool:
        """Whether this release would give the scores that were stored under it."""
        return self.scorer == SCORER

    def renewed(self) -> "ScoringConfig":
        """The same settings for today's scorer. A model that was missing is tried again."""
        meaning = "on" if self.meaning_missing else self.meaning
        return replace(self, scorer=SCORER, meaning=meaning, meaning_missing="")

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), **{name: list(getattr(self, name)) for name in _LISTS}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "ScoringConfig":
        """Missing keys take defaults and unknown ones are ignored, so old scorings keep opening."""
        known = {field.name for field in fields(cls)}
        first: dict[str, Any] = {"scorer": 1}  # which did not record itself
        return cls(**first | {name: value for name, value in stored.items() if name in known})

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
        given.setdefault("meaning", os.environ.get("CAPBENCH_MEANING", "").strip())
        given.setdefault("llm_model", os.environ.get("CAPBENCH_LLM_MODEL", "").strip())
        return cls(**given)


def _one_of(what: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise ScoringError(f"Unknown {what} {value!r}. Choose from: {', '.join(allowed)}.")


def _names(setting: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, str | list | tuple):
        raise ScoringError(f"{setting} must be a list of names, not {value!r}.")
    return (value,) if isinstance(value, str) else tuple(value)


def _fraction(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ScoringError(f"{name} must be a number from 0 to 1, not {value!r}.")
