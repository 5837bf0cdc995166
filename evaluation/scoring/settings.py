"""What a scoring can override. `config.ScoringConfig` checks these, and stores them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

SCORER = 2  # raised when the same settings would give other scores


@dataclass(frozen=True, kw_only=True)
class Settings:
    scorer: int = SCORER
    profile: str = "source_preserved"
    threshold: float | None = None  # replaces the pass mark of every profile that is not 0 or 1
    similarity: str = "onnx"
    model: str = ""  # empty: the back end's own default
    defer_similarity: bool = False  # leaves it null wherever the score does not need it
    meaning: str = ""  # "off", "on" or an entailment model; empty: this machine's default
    meaning_missing: str = ""  # the model that was wanted, where scoring went on without it
    tolerance: float | None = None  # 0.01: a figure within 1% of the reference is right
    metric_columns: tuple[str, ...] = ()  # numeric columns that become metrics
    weights: Mapping[str, Any] | None = None  # from `calibration.fit`; None: the shipped ones
    min_recall: float | None = None  # a free-text answer with less FMEval recall does not pass
    extra_metrics: tuple[str, ...] = ()  # those of METRICS that are not `main`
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
