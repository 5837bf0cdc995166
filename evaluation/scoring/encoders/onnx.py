"""A mean-pooled sentence-transformers model on ONNX Runtime: the same vectors, no PyTorch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..types import ScoringError
from .base import GO_ON, model_file, one_core_session, threads, unit

Ids = tuple[int, ...]
_MAX_TOKENS = 256
_BATCH_TOKENS = 512  # larger batches are no faster, and leave one core idle for longer at the end
_CALL_TOKENS = 10  # a call costs about as much as this many tokens, so pad no more to save one


class OnnxEncoder:
    def __init__(self, model: str) -> None:
        tokenizer, network = _file(model, "tokenizer.json"), _file(model, "onnx/model.onnx")
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._session = one_core_session(str(network))
        except Exception as error:  # both libraries raise bare Exceptions
            raise ScoringError(
                f"The encoder {model} is damaged. Delete {tokenizer.parent} and get it again. "
                + GO_ON
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        with ThreadPoolExecutor(threads(), "encoder") as pool:
            return self.start(texts, pool)()

    def start(self, texts: Sequence[str], pool: Executor) -> Callable[[], np.ndarray]:
        """Queues the texts in `pool`. What it returns waits for their vectors."""
        ids = self._ids(texts)
        queued = [pool.submit(self._pooled, batch) for batch in _batches(ids)]

        def vectors() -> np.ndarray:
            pooled = {text: vector for batch in queued for text, vector in batch.result()}
            return unit(np.array([pooled[text] for text in ids]))

        return vectors

    def token_vectors(self, texts: Sequence[str]) -> list[np.ndarray]:
        """For each text, a unit vector for every token between its start and end marks."""
        ids = self._ids(texts)
        with ThreadPoolExecutor(threads(), "encoder") as pool:
            batches = pool.map(self._states, _batches(ids))
            vectors = {text: unit(states[1:-1]) for batch in batches for text, states in batch}
        return [vectors[text] for text in ids]

    def _ids(self, texts: Sequence[str]) -> list[Ids]:
        return [tuple(self._tokenizer.encode(text).ids) for text in texts]

    def _pooled(self, batch: list[Ids]) -> list[tuple[Ids, np.ndarray]]:
        return [(text, states.mean(axis=0)) for text, states in self._states(batch)]

    def _states(self, batch: list[Ids]) -> list[tuple[Ids, np.ndarray]]:
        states = zip(batch, self._run(batch), strict=True)
        return [(text, rows[: len(text)]) for text, rows in states]

    def _run(self, batch: list[Ids]) -> np.ndarray:
        ids = np.zeros((len(batch), len(batch[0])), dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, text in enumerate(batch):
            ids[row, : len(text)] = text
            mask[row, : len(text)] = 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0]


def _batches(ids: Iterable[Ids]) -> Iterator[list[Ids]]:
    batch: list[Ids] = []
    padding = 0
    # Texts that differ only in case or spacing have the same ids, and are run once.
    for text in sorted(set(ids), key=len, reverse=True):
        if batch:
            width = len(batch[0])
            padding += width - len(text)
            if padding > _CALL_TOKENS or width * (len(batch) + 1) > _BATCH_TOKENS:
                yield batch
                batch, padding = [], 0
        batch.append(text)
    if batch:
        yield batch


def _file(model: str, name: str) -> Path:
    try:
        return model_file(model, name)
    except ScoringError as error:
        raise ScoringError(f"{error} CAPBENCH_ENCODER names the encoder. {GO_ON}") from error
