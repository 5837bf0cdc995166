from collections.abc import Sequence
from typing import Protocol

import numpy as np

GO_ON = (
    "To go on without a model, set CAPBENCH_SIMILARITY=lexical "
    '(`--similarity lexical` for `score`, `similarity="lexical"` in Python).'
)


class Encoder(Protocol):
    """Any callable of this shape will do. One with a `name` is cached under it."""

    def __call__(self, texts: Sequence[str], /) -> np.ndarray: ...


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
