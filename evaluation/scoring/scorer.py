"""Runs cases through the metrics, a profile and the flags, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .comparison import Comparison
from .config import ScoringConfig
from .encoders import encoder_name, lexical
from .metrics import METRICS
from .outcomes import conclude
from .profiles import profile_for
from .profiles.base import Assessment, Profile, unscored
from .types import Case, Score

if TYPE_CHECKING:
    import numpy as np

    from .encoders.semantics import Semantics

_CHUNK_ROWS = 512
_CHUNK_CHARACTERS = 400_000
_LLM_CALLS = 8  # at a time


class _Row(NamedTuple):
    comparison: Comparison
    profile: Profile
    obstacle: str  # why it cannot be scored, if it cannot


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
        from .calibration.model import Model  # numpy waits until something is scored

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
        self._metrics = {
            *config.extra_metrics,
            *(["fmeval"] if config.min_recall is not None else []),
        }

    def resolved(self) -> ScoringConfig:
        """The configuration to store with the scores: it names the entailment model, or "off"."""
        return replace(self.config, meaning="off")

    def features(self, cases: Iterable[Case]) -> "np.ndarray":
        """One row for each case, under `calibration.COLUMNS`: what a refit is fitted on."""
        from .calibration import features

        return features(cases)

    def score(self, cases: Iterable[Case]) -> Iterator[Score]:
        """One score for each case, in order. Cases are read at most two chunks ahead."""
        with ExitStack() as stack:
            semantics: Semantics | None = None
            waiting: tuple[list[_Row], Callable[[], None] | None] = [], None
            for chunk in chunks(cases):
                rows = [self._row(case) for case in chunk]
                wanted = [
                    c for c, profile, obstacle in rows if profile.needs_encoder and not obstacle
                ]
                embedding = None
                if wanted and self._embeds:
                    semantics = semantics or self._open_semantics(stack)
                    embedding = semantics.start(wanted)
                # The encoder goes on with this chunk while the last one is finished and used.
                yield from self._finish(*waiting)
                self._estimate(rows)
                waiting = rows, embedding
            yield from self._finish(*waiting)

    def _open_semantics(self, stack: ExitStack) -> "Semantics":
        from .encoders.semantics import Semantics

        semantics = Semantics(self.config, self._cache_dir, self._encoder)
        stack.callback(semantics.close)
        return semantics

    def _row(self, case: Case) -> _Row:
        comparison = Comparison(case, self.config, self._llm)
        profile, obstacle = profile_for(comparison), ""
        if case.response is None:
            obstacle = "The model gave no answer."
        elif not comparison.references:
            obstacle = "The task has no reference."
        elif profile.needs_llm and self._llm is None:
            obstacle = f"The profile {profile.name} needs an LLM, and none was given."
        return _Row(comparison, profile, obstacle)

    def _estimate(self, rows: list[_Row]) -> None:
        from .calibration.table import as_table, row_of

        comparisons = [row.comparison for row in rows if not row.obstacle]
        chances = self._model.predict(as_table([row_of(each) for each in comparisons]))
        for comparison, chance in zip(comparisons, chances.tolist(), strict=True):
            comparison.p_correct = round(chance, 4)

    def _finish(self, rows: list[_Row], embedding: Callable[[], None] | None) -> Iterator[Score]:
        if embedding:
            embedding()
        if any(row.profile.needs_llm and not row.obstacle for row in rows):
            pool = ThreadPoolExecutor(_LLM_CALLS, "assess")
            try:
                yield from pool.map(self._score, rows)
            finally:
                pool.shutdown(cancel_futures=True)
        else:
            yield from map(self._score, rows)

    def _score(self, row: _Row) -> Score:
        return conclude(row.comparison, row.profile, self._assess(row), self.encoder_name)

    def _assess(self, row: _Row) -> Assessment:
        comparison, profile, obstacle = row
        if obstacle:
            comparison.metrics = {name: None for name, metric in METRICS.items() if metric.main}
            return unscored(obstacle)
        if profile.needs_encoder and not self._embeds:
            comparison.similarity = lexical.similarity(comparison.answer, comparison.references)
        extra = {
            *self._metrics,
            *profile.extra_metrics,
            *(["fmeval"] if comparison.case.facts else []),
        }
        for metric in METRICS.values():
            if metric.main or metric.name in extra:
                comparison.metrics.update(metric.measure(comparison))
        return profile.assess(comparison)


def chunks(cases: Iterable[Case]) -> Iterator[list[Case]]:
    chunk: list[Case] = []
    characters = 0
    for case in cases:
        chunk.append(case)
        characters += len(case.response or "") + len(case.expected_output)
        if len(chunk) == _CHUNK_ROWS or characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
