"""Runs cases through the metrics, a profile and the flags, a chunk at a time."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .comparison import Comparison
from .config import ScoringConfig
from .encoders import encoder_name, lexical
from .entailment import DEFAULT_MODEL, GO_ON, OFF, can_read, model_name
from .metrics import METRICS
from .metrics.given import given_metrics
from .outcomes import conclude, conclude_open
from .profiles import profile_for
from .profiles.base import Profile, unscored
from .types import Case, Score, ScoringError

if TYPE_CHECKING:  # numpy waits until something is scored
    import numpy as np

    from .calibration.estimating import Estimator
    from .encoders.semantics import Semantics

_CHUNK_ROWS = 512
_CHUNK_CHARACTERS = 400_000
_LLM_CALLS = 8  # at a time
log = logging.getLogger(__name__)


class _Row(NamedTuple):
    comparison: Comparison
    profile: Profile
    obstacle: str  # why it cannot be scored, if it cannot


class _Chunk(NamedTuple):
    """Under way: the models work on it while the chunk before it is finished and used."""

    rows: list[_Row]
    table: "np.ndarray"
    embedding: Callable[[], None] | None


class Scorer:
    """Scores cases. One instance may serve several threads.

    `encoder` replaces the configured back end: a callable from a list of texts to their vectors.
    Its vectors are cached only if it has a `name`. `llm` goes to the profiles that need one.
    """

    def __init__(
        self,
        config: ScoringConfig | None = None,
        *,
        cache_dir: Path | str | None = None,
        encoder: Callable[..., Any] | None = None,
        llm: Callable[..., Any] | None = None,
    ) -> None:
        from .calibration.model import Model

        self.config = config = config or ScoringConfig()
        self.encoder_name = (
            getattr(encoder, "name", "custom")
            if encoder
            else encoder_name(config.similarity, config.model)
        )
        self._cache_dir = Path(cache_dir).expanduser() if cache_dir else None
        self._encoder, self._llm = encoder, llm
        self._model = Model(config.weights)
        self._embeds = encoder is not None or config.similarity != "lexical"
        self.wants_meaning = model_name(config.meaning, by_default=self._embeds and not encoder)
        self._extra = (*config.extra_metrics, *["fmeval"] * (config.min_recall is not None))

    def resolved(self) -> ScoringConfig:
        """The configuration to store with the scores: it names the entailment model, or "off".

        This may download the model. Multiple choice never needs it.
        """
        return self._resolved

    def features(self, cases: Iterable[Case]) -> "np.ndarray":
        """One row for each case, under `calibration.COLUMNS`: what a refit is fitted on."""
        from .calibration.estimating import table_of

        return table_of(list(map(self._comparison, cases)), self._cache_dir)

    def score(self, cases: Iterable[Case]) -> Iterator[Score]:
        """One score for each case, in order. Cases are read at most two chunks ahead."""
        from .calibration.estimating import Estimator

        with ExitStack() as stack:
            estimator = stack.enter_context(closing(Estimator(self._cache_dir)))
            semantics: Semantics | None = None
            waiting: _Chunk | None = None
            for chunk in chunks(cases):
                rows, embedding = list(map(self._row, chunk)), None
                if wanted := [row.comparison for row in rows if self._is_embedded(row)]:
                    semantics = semantics or stack.enter_context(closing(self._semantics()))
                    embedding = semantics.start(wanted)
                table = estimator.start([row.comparison for row in rows])
                if waiting:
                    yield from self._finish(waiting, estimator)
                waiting = _Chunk(rows, table, embedding)
            if waiting:
                yield from self._finish(waiting, estimator)

    @cached_property
    def _resolved(self) -> ScoringConfig:
        if (model := self.wants_meaning) != OFF:
            from .entailment.reader import fetch

            try:
                fetch(model)
            except ScoringError as error:
                if model != DEFAULT_MODEL or self.config.meaning == model:
                    raise  # a model that was asked for by name is never swapped
                cause = str(error).removesuffix(GO_ON).strip()
                log.warning("Scoring by words alone, without reading meaning. %s", cause)
                return replace(self.config, meaning=OFF, meaning_missing=model)
        return replace(self.config, meaning=model)

    def _semantics(self) -> "Semantics":
        from .encoders.semantics import Semantics

        return Semantics(self.config, self._cache_dir, self._encoder)

    def _comparison(self, case: Case) -> Comparison:
        needs_none = case.response is None or (case.choices and not case.contexts)
        config = self.config if needs_none or self.wants_meaning == OFF else self._resolved
        comparison = Comparison(case, config, self._llm)
        if config is not self.config and can_read(config.meaning, case):
            comparison.meaning = config.meaning
        return comparison

    def _row(self, case: Case) -> _Row:
        comparison = self._comparison(case)
        profile, obstacle = profile_for(comparison), ""
        if case.response is None:
            obstacle = "The model gave no answer."
        elif profile.needs_llm and self._llm is None and comparison.references:
            obstacle = f"The profile {profile.name} needs an LLM, and none was given."
        return _Row(comparison, profile, obstacle)

    def _is_embedded(self, row: _Row) -> bool:
        if not self._embeds or row.obstacle or not row.comparison.references:
            return False
        profile = row.profile
        return profile.blends_similarity if self.config.defer_similarity else profile.needs_encoder

    def _finish(self, chunk: _Chunk, estimator: "Estimator") -> Iterator[Score]:
        if chunk.embedding:
            chunk.embedding()
        estimated = self._estimated(chunk, estimator)
        if any(row.profile.needs_llm and not row.obstacle for row in chunk.rows):
            pool = ThreadPoolExecutor(_LLM_CALLS, "assess")
            try:
                yield from pool.map(self._score, estimated)
            finally:
                pool.shutdown(cancel_futures=True)
        else:
            yield from map(self._score, estimated)

    def _estimated(self, chunk: _Chunk, estimator: "Estimator") -> Iterator[_Row]:
        for part in estimator.finish([row.comparison for row in chunk.rows], chunk.table):
            rows, table = chunk.rows[part], chunk.table[part]
            is_open = [not row.comparison.references for row in rows]
            chances = self._model.predict(table)
            if any(is_open):
                chances[is_open] = self._model.open_chance(table[is_open])
            for row, chance in zip(rows, chances.tolist(), strict=True):
                row.comparison.p_correct = round(chance, 4)
                yield row

    def _score(self, row: _Row) -> Score:
        comparison, profile, obstacle = row
        if obstacle or not comparison.references:
            comparison.metrics = {name: None for name, metric in METRICS.items() if metric.main}
        else:
            self._measure(comparison, profile)
        if comparison.grounded:
            comparison.metrics.update(METRICS["groundedness"].measure(comparison))
        if self.config.metric_columns:
            comparison.metrics.update(given_metrics(comparison))
        if not (obstacle or comparison.references):
            return conclude_open(comparison)
        found = unscored(obstacle) if obstacle else profile.assess(comparison)
        return conclude(comparison, profile, found, self.encoder_name)

    def _measure(self, comparison: Comparison, profile: Profile) -> None:
        if profile.needs_encoder and not self._embeds:
            comparison.similarity = lexical.similarity(comparison.answer, comparison.references)
        extra = (*self._extra, *profile.extra_metrics, *["fmeval"] * bool(comparison.case.facts))
        for metric in METRICS.values():
            if metric.main or metric.name in extra:
                comparison.metrics.update(metric.measure(comparison))


def chunks(cases: Iterable[Case]) -> Iterator[list[Case]]:
    chunk: list[Case] = []
    characters = 0
    for case in cases:
        chunk.append(case)
        characters += sum(map(len, (case.response or "", case.expected_output, *case.contexts)))
        if len(chunk) == _CHUNK_ROWS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
