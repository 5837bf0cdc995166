"""Fills in similarity and BERTScore. The encoder runs on threads while the caller does the rest."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ..cleaning import encodable
from ..comparison import Comparison
from ..metrics.bertscore import greedy_match
from ..settings import Settings
from ..types import ScoringError
from . import cache_key, load
from .base import threads, unit
from .cache import EmbeddingCache

Vectors = dict[str, np.ndarray]
_LONGEST = 8000  # characters: past any local model's window, and within hosted ones'
_BERTSCORE_ROWS = 64  # token vectors are large


class Semantics:
    """A chunk may be started while the one before it is under way, so the encoder never waits."""

    def __init__(
        self, config: Settings, cache_dir: Path | None, encoder: Callable[..., Any] | None
    ) -> None:
        self._config, self._encoder = config, encoder
        name = (
            getattr(encoder, "name", "") if encoder else cache_key(config.similarity, config.model)
        )
        self._in_batches = encoder is None and config.similarity == "onnx"
        self._pool = ThreadPoolExecutor(threads() if self._in_batches else 1, "encoder")
        # Nothing tells one nameless callable from another, so its vectors are not kept.
        self._cache = EmbeddingCache(cache_dir if name else None, name)
        self._started: frozenset[str] = frozenset()  # the last chunk's new texts
        self._fresh: Vectors = {}  # and their vectors, once it is finished

    def start(self, comparisons: Sequence[Comparison]) -> Callable[[], None]:
        """Sets the encoder going. Call what it returns, in order, to fill the comparisons in."""
        unknown = []
        for comparison in comparisons:
            answer, *references = texts = _texts(comparison)
            if not answer or answer in references:
                comparison.similarity = float(bool(answer))
                comparison.bertscore = (comparison.similarity,) * 3
            else:
                unknown.append((comparison, texts))
        distinct = dict.fromkeys(text for _, texts in unknown for text in texts)
        wanted = [text for text in distinct if text not in self._started]
        cached = self._cache.get(wanted)
        missing = [text for text in wanted if text not in cached]
        encoded, self._started = self._encode(missing), frozenset(missing)

        def finish() -> None:
            earlier, self._fresh = self._fresh, self._kept(missing, encoded)
            self._fill(unknown, cached | earlier | self._fresh)

        return finish

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._cache.close()

    def _encode(self, texts: list[str]) -> Callable[[], Any]:
        if not texts:
            return list
        encoder: Any = self._loaded()
        if self._in_batches:
            return encoder.start(texts, self._pool)
        return self._pool.submit(encoder, texts).result

    def _kept(self, texts: list[str], result: Callable[[], Any]) -> Vectors:
        if not texts:
            return {}
        encoded = np.asarray(result(), dtype=np.float32)
        if encoded.ndim != 2 or len(encoded) != len(texts) or not np.isfinite(encoded).all():
            raise ScoringError("The encoder did not return one finite vector for each text.")
        fresh = dict(zip(texts, unit(encoded), strict=True))
        self._cache.put(fresh)
        return fresh

    def _fill(self, rows: list[tuple[Comparison, list[str]]], vectors: Vectors) -> None:
        for comparison, (answer, *references) in rows:
            cosines = np.array([vectors[text] for text in references]) @ vectors[answer]
            comparison.similarity = round(min(1.0, max(0.0, float(cosines.max()))), 6)
        if "bertscore" in self._config.extra_metrics:
            for at in range(0, len(rows), _BERTSCORE_ROWS):
                self._bertscores(rows[at : at + _BERTSCORE_ROWS])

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
