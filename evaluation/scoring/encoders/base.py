import os

import numpy as np

GO_ON = (
    "To go on without a model, use the lexical back end: set CAPBENCH_SIMILARITY=lexical "
    '(or `score --similarity lexical`, or `similarity="lexical"` in Python).'
)
_MOST_THREADS = 16


def threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
