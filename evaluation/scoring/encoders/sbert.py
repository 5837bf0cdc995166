"""Any model through sentence-transformers, on a GPU if there is one."""

import importlib.metadata
import importlib.util
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..types import ScoringError
from .base import GO_ON, unit


class SbertEncoder:
    def __init__(self, model: str) -> None:
        self._model = opened("SentenceTransformer", model, GO_ON)
        self._turn = threading.Lock()  # its tokenizer changes its own settings on each call

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        with self._turn:
            return unit(self._model.encode(list(texts), batch_size=64, show_progress_bar=False))

    def token_vectors(self, texts: Sequence[str]) -> list[np.ndarray]:
        with self._turn:
            states = self._model.encode(
                list(texts), output_value="token_embeddings", show_progress_bar=False
            )
        return [unit(rows[1:-1].float().cpu().numpy()) for rows in states]


def opened(kind: str, model: str, advice: str) -> Any:
    """The model as one of the library's classes. `advice` ends the message of a failure."""
    folder = Path(model).expanduser()
    source = str(folder) if folder.is_dir() else model
    with _their_datasets_hidden():
        build = getattr(_library(advice), kind)
        with suppress(Exception):  # not cached, or only in part
            return build(source, local_files_only=True)
        try:
            return build(source)
        except Exception as error:
            raise ScoringError(
                f"The model {model} could not be opened here or downloaded from huggingface.co "
                f"({type(error).__name__}). Check the name and the network. {advice}"
            ) from error


def _library(advice: str) -> Any:
    try:
        import sentence_transformers
    except ImportError as error:
        raise ScoringError(
            f"sentence-transformers could not be imported ({error}). Install it with "
            f"`pip install sentence-transformers`, or use the default model. {advice}"
        ) from error
    return sentence_transformers


def _datasets_is_ours() -> bool:
    loaded = sys.modules.get("datasets")
    spec = loaded.__spec__ if loaded else importlib.util.find_spec("datasets")
    ours = Path(__file__).resolve().parents[3] / "datasets"
    return bool(spec and spec.origin and Path(spec.origin).resolve().parent == ours)


@contextmanager
def _their_datasets_hidden() -> Iterator[None]:
    """sentence-transformers would see Hugging Face's `datasets` installed, then import our app."""
    if not _datasets_is_ours():
        yield
        return
    installed: Any = importlib.metadata.Distribution
    original, find = vars(installed)["from_name"], installed.from_name

    def from_name(name: str) -> importlib.metadata.Distribution:
        if name == "datasets":
            raise importlib.metadata.PackageNotFoundError(name)
        return find(name)

    installed.from_name = staticmethod(from_name)
    try:
        yield
    finally:
        installed.from_name = original
