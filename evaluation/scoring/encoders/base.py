import numpy as np

GO_ON = (
    "To go on without a model, use the lexical back end: set CAPBENCH_SIMILARITY=lexical "
    '(or `score --similarity lexical`, or `similarity="lexical"` in Python).'
)


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
