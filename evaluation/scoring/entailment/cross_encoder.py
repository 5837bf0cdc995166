"""Any entailment model through sentence-transformers, on a GPU if there is one."""

import threading
from collections.abc import Sequence

import numpy as np

from ..encoders.sbert import opened
from . import GO_ON, Pair
from .labels import Labels


class CrossEncoder:
    batch = 32

    def __init__(self, model: str) -> None:
        self._model = opened("CrossEncoder", model, GO_ON)
        self._model.float()  # half precision is slow on a CPU, and varies with the batch
        self._labels = Labels(model, self._model.config.id2label)
        self._turn = threading.Lock()

    def __call__(self, pairs: Sequence[Pair]) -> np.ndarray:
        with self._turn:
            return self._labels(self._model.predict(list(pairs), show_progress_bar=False))
