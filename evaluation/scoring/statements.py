"""Statement-level correctness: an LLM splits two texts into statements and marks each."""

import math
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .config import ScoringConfig
from .marking import LLM, Marking, Statement, mark_statements
from .scorer import Scorer
from .types import Case, Score, ScoringError

__all__ = ["LLM", "Correctness", "Marking", "Statement", "answer_correctness", "mark_statements"]


@dataclass(frozen=True, slots=True)
class Correctness:
    score: float | None  # None: unscored, and `note` says why
    f1: float | None
    precision: float | None
    recall: float | None
    similarity: float | None
    statements: tuple[Statement, ...]
    note: str

    def __str__(self) -> str:
        if self.score is None:
            return f"Unscored. {self.note}"
        figures = f"Score {self.score:.3f}: F1 {self.f1:.3f}, similarity {self.similarity:.3f}"
        return "\n".join([figures, *(f"  {s.mark} {s.text} ({s.reason})" for s in self.statements)])


def answer_correctness(
    questions: Iterable[str],
    answers: Iterable[str | None],
    ground_truths: Iterable[str],
    *,
    llm: LLM,
    weights: tuple[float, float] = (0.75, 0.25),
    verbose: bool = False,
    encoder: Callable[..., Any] | None = None,
    cache_dir: Path | str | None = None,
    **config: Any,
) -> list[Correctness]:
    """`weights` are those of F1 and similarity, and are scaled to add up to 1.

    `llm` is called from several threads. `verbose` prints each row's statements to standard error.
    Any other keyword is a field of ScoringConfig, such as `similarity="lexical"`.
    """
    cases = _cases(questions=questions, answers=answers, ground_truths=ground_truths)
    settings = ScoringConfig.from_env(
        **{**config, "profile": "answer_correctness", "statement_f1_weight": _f1_share(weights)}
    )
    scores = Scorer(settings, cache_dir=cache_dir, encoder=encoder, llm=llm).score(cases)
    found = []
    for case, score in zip(cases, scores, strict=True):
        found.append(_correctness(score))
        if verbose:
            print(f"{len(found)}. {case.input_text}\n{found[-1]}", file=sys.stderr)
    return found


def _cases(**given: Iterable[Any]) -> list[Case]:
    for name, texts in given.items():
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise ScoringError(f"{name} must be a list of texts, one for each row.")
    lists = {name: list(map(_text, texts)) for name, texts in given.items()}
    if len({len(texts) for texts in lists.values()}) > 1:
        sizes = ", ".join(f"{len(texts)} {name}" for name, texts in lists.items())
        raise ScoringError(f"The lists differ in length: {sizes}.")
    return [Case(q or "", a, truth or "") for q, a, truth in zip(*lists.values(), strict=True)]


def _text(value: Any) -> str | None:
    return None if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def _f1_share(weights: tuple[float, float]) -> float:
    numbers = isinstance(weights, tuple | list) and all(isinstance(w, int | float) for w in weights)
    if not numbers or len(weights) != 2 or min(weights) < 0 or not 0 < sum(weights) < math.inf:
        raise ScoringError(f"weights must be two numbers, not negative or both 0: {weights!r}.")
    return weights[0] / sum(weights)


def _correctness(score: Score) -> Correctness:
    return Correctness(
        score.score,
        score.metrics.get("statement_f1"),
        score.metrics.get("statement_precision"),
        score.metrics.get("statement_recall"),
        score.metrics.get("semantic_similarity"),
        tuple(Statement(**each) for each in score.explanation.get("statements", ())),
        " ".join(score.explanation.get("notes", ())),
    )
