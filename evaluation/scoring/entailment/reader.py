"""Reads pairs on threads while the caller does the rest, and keeps every reading."""

import json
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from ..cleaning import encodable
from ..encoders import cache_key
from ..encoders.base import model_file, threads
from ..encoders.cache import EmbeddingCache
from ..types import ScoringError
from . import DEFAULT_MODEL, GO_ON, THROUGH_LIBRARY, Pair, Reading

_loading = threading.Lock()


class Model(Protocol):
    batch: int  # pairs to a call

    def __call__(self, pairs: Sequence[Pair]) -> np.ndarray: ...


def fetch(model: str) -> None:
    """Raises now if the model cannot be had. The default one is loaded only once a row needs it."""
    if model != DEFAULT_MODEL:
        load(model)
        return
    try:
        for name in ("config.json", "tokenizer.json", "model.safetensors"):
            model_file(model, name)
    except ScoringError as error:
        raise ScoringError(f"{error} {GO_ON}") from error


def load(model: str) -> Model:
    """A model is loaded once in a process, and shared by its threads."""
    with _loading:
        return _shared(model, cache_key("entailment", model))


@lru_cache(maxsize=1)
def _shared(model: str, _key: str) -> Model:
    if not model.startswith(THROUGH_LIBRARY):
        from .deberta import Deberta, is_deberta_v3  # onnx is slow to import

        try:
            config = json.loads(model_file(model, "config.json").read_bytes())
            if is_deberta_v3(config):
                return Deberta(model, config)
        except ValueError as error:
            cause = error if isinstance(error, ScoringError) else f"{model} has a bad config.json."
            raise ScoringError(f"{cause} {GO_ON}") from error
    from .cross_encoder import CrossEncoder

    return CrossEncoder(model.removeprefix(THROUGH_LIBRARY))


class Reader:
    """For one thread. Pairs are started a chunk ahead, and fetched a few rows at a time."""

    def __init__(self, model: str, cache_dir: Path | None) -> None:
        self._model = model
        self._cache = EmbeddingCache(cache_dir, cache_key("entailment", model))
        self._pool = ThreadPoolExecutor(threads(), "meaning")
        self._started: dict[str, tuple[Future[np.ndarray], int]] = {}

    def start(self, pairs: Iterable[Pair]) -> None:
        wanted = {key: pair for pair in pairs if (key := _key(pair)) not in self._started}
        kept = self._cache.get(list(wanted))
        if not (missing := [key for key in wanted if key not in kept]):
            return
        model = load(self._model)
        for first in range(0, len(missing), model.batch):
            keys = missing[first : first + model.batch]
            batch = [(encodable(wanted[key][0]), encodable(wanted[key][1])) for key in keys]
            future = self._pool.submit(model, batch)
            self._started.update((key, (future, at)) for at, key in enumerate(keys))

    def read(self, pairs: Sequence[Pair]) -> dict[Pair, Reading]:
        keys = {_key(pair): pair for pair in pairs}
        found = self._cache.get(list(keys))
        self.start(pair for key, pair in keys.items() if key not in found)
        waited = {key: self._started.pop(key) for key in keys if key in self._started}
        if fresh := {key: future.result()[at] for key, (future, at) in waited.items()}:
            self._cache.put(fresh)
        # Another process may have stored one in between.
        found |= fresh | self._cache.get(list(keys.keys() - found.keys() - fresh.keys()))
        return {pair: Reading(*found[key].astype("f4").tolist()) for key, pair in keys.items()}

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._cache.close()


def _key(pair: Pair) -> str:
    return f"{len(pair[0])}:{pair[0]}{pair[1]}"
