"""Runs cases through metrics, a profile and the flags, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from .comparison import Comparison
from .config import ScoringConfig
from .encoders import lexical
from .flags import FLAGS
from .flags.base import Outcome
from .metrics import METRICS
from .metrics.token_f1 import overlap
from .profiles import PROFILES
from .profiles.source_preserved import profile_for
from .types import Case, Score


class Scorer:
    def __init__(
        self,
        config: ScoringConfig | None = None,
        *,
        cache_dir: Path | str | None = None,
        encoder: Callable[..., Any] | None = None,
        llm: Callable[..., Any] | None = None,
    ) -> None:
        self.config, self.encoder, self.llm = config or ScoringConfig(), encoder, llm

    def score(self, cases: Iterable[Case]) -> Iterator[Score]:
        return map(self._one, cases)

    def _similarity(self, c: Comparison) -> float:
        if self.config.similarity == "lexical" and not self.encoder:
            return max(lexical.similarity(c.answer, text) for text in c.references)
        from .encoders.onnx import DEFAULT_MODEL, OnnxEncoder

        self.encoder = self.encoder or OnnxEncoder(self.config.model or DEFAULT_MODEL)
        vectors = self.encoder([c.answer.raw, *(text.raw for text in c.references)])
        return round(float((vectors[1:] @ vectors[0]).max().clip(0, 1)), 6)

    def _one(self, case: Case) -> Score:
        c = Comparison(case, self.config, self.llm)
        profile = profile_for(c, PROFILES)
        if case.response is None or not c.references:
            notes = ["There is no answer, or no reference."]
            return Score(profile.name, None, None, None, 0.0, explanation={"notes": notes})
        if profile.needs_encoder:
            c.similarity = self._similarity(c)
        for metric in METRICS.values():
            if metric.main or metric.name in (*profile.extra_metrics, *self.config.extra_metrics):
                c.metrics.update(metric.measure(c))
        best = max(c.references, key=lambda text: overlap(c.answer, text)[2])
        c.p_correct = 0.999 if c.exact else 0.08 + 0.87 * overlap(c.answer, best)[2]
        found = profile.assess(c)
        mark, value = self.config.threshold, found.score or 0.0
        if mark is None or profile.binary:
            mark = profile.pass_mark
        passed = value >= mark and bool(c.answer.tokens)
        p = round(c.p_correct if found.p_correct is None else found.p_correct, 4)
        priority = round(1 - p if passed else p, 4)
        outcome = Outcome(c, profile.name, value, mark, passed, p, priority)
        why: dict[str, str] = {}
        for flag in FLAGS.values():
            if not (flag.last_resort and why) and (reason := flag.check(outcome)):
                why[flag.name] = reason
        explanation = {
            "reference": best.raw,
            "read": found.read,
            "encoder": self.config.similarity if profile.needs_encoder else None,
            "threshold": mark,
            "flags": why,
            "notes": list(found.notes),
            **({"uncalibrated": True} if c.is_passage else {}),
        }
        metrics = {**c.metrics, **found.metrics}
        return Score(
            profile.name, value, passed, p, priority, metrics, found.option, tuple(why), explanation
        )
