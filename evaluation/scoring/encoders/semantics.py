"""Fills in similarity and BERTScore on a thread of its own, while the caller does the rest."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ..cleaning import encodable
from ..comparison import Comparison
from ..config import ScoringConfig
from ..metrics.bertscore import greedy_match
from ..types import ScoringError
from . import cache_key, load
from .base import unit
from .cache import EmbeddingCache

_LONGEST = 8000  # characters: past any local model's window, and within hosted ones'
_BERTSCORE_ROWS = 64  # token vectors are large


class Semantics:
    def __init__(
        self, config: ScoringConfig, cache_dir: Path | None, encoder: Callable[..., Any] | None
    ) -> None:
        self._config, self._encoder = config, encoder
        name = (
            getattr(encoder, "name", "") if encoder else cache_key(config.similarity, config.model)
        )
        self._thread = ThreadPoolExecutor(1, "similarity")
        # Nothing tells one nameless callable from another, so its vectors are not kept.
        self._cache = EmbeddingCache(cache_dir if name else None, name)

    def start(self, comparisons: Sequence[Comparison]) -> Future[None]:
        return self._thread.submit(self._fill, comparisons)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._cache.close()

    def _fill(self, comparisons: Sequence[Comparison]) -> None:
        unknown = []
        for comparison in comparisons:
            answer, *references = texts = _texts(comparison)
            if not answer or answer in references:
                comparison.similarity = float(bool(answer))
                comparison.bertscore = (comparison.similarity,) * 3
            else:
                unknown.append((comparison, texts))
        vectors = self._vectors([text for _, texts in unknown for text in texts])
        for comparison, (answer, *references) in unknown:
            cosines = np.array([vectors[text] for text in references]) @ vectors[answer]
            comparison.similarity = round(min(1.0, max(0.0, float(cosines.max()))), 6)
        if "bertscore" in self._config.extra_metrics:
            for at in range(0, len(unknown), _BERTSCORE_ROWS):
                self._bertscores(unknown[at : at + _BERTSCORE_ROWS])

    def _vectors(self, texts: list[str]) -> dict[str, np.ndarray]:
        distinct = list(dict.fromkeys(texts))
        vectors = self._cache.get(distinct)
        if missing := [text for text in distinct if text not in vectors]:
            encoded = np.asarray(self._loaded()(missing), dtype=np.float32)
            if encoded.ndim != 2 or len(encoded) != len(missing) or not np.isfinite(encoded).all():
                raise ScoringError("The encoder did not return one finite vector for each text.")
            fresh = dict(zip(missing, unit(encoded), strict=True))
            self._cache.put(fresh)
            vectors |= fresh
        return vectors

    def _bertscores(self, rows: list[tuple[Comparison, list[str]]]) -> None:
        token_vectors = getattr(self._loaded(), "token_vectors", None)
        if token_vectors is None:
            raise ScoringError("BERTScore needs an encoder with a `token_vectors` method.")
        distinct = list({text for _, texts in rows for text in texts})
        vectors = dict(zip(distinct, token_vectors(distinct), strict=True))
        for comparison, (answer, *references) in rows:
            comparison.bertscore = max(
                greedy_match(vectors[answer], vectors[t]) for t in references
            )

    def _loaded(self) -> Callable[..., Any]:
        if self._encoder is None:
            self._encoder = load(self._config.similarity, self._config.model)
        return self._encoder


def _texts(comparison: Comparison) -> list[str]:
    return [encodable(text.raw[:_LONGEST]) for text in (comparison.answer, *comparison.references)]
