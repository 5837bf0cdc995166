"""What local models share: their files, their threads and ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np

from ..cores import cores
from ..types import ScoringError

GO_ON = (
    "To go on without a model, use the lexical back end: set CAPBENCH_SIMILARITY=lexical "
    '(or `score --similarity lexical`, or `similarity="lexical"` in Python).'
)
_MOST_THREADS = 16


def threads() -> int:
    return min(cores(), _MOST_THREADS)


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def one_core_session(network: str | bytes) -> Any:
    """One batch on each core beats all cores on one batch: nothing waits between layers."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # every batch has another shape
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def model_file(model: str, name: str) -> Path:
    """From a folder, else from the hub's cache with no network call, else downloaded."""
    if (folder := Path(model).expanduser()).is_dir():
        for path in (folder / name, folder / Path(name).name):
            if path.is_file():
                return path
        raise ScoringError(f"The model's folder {folder} has no {name}.")

    import huggingface_hub

    try:
        cached = huggingface_hub.try_to_load_from_cache(model, name)
        return Path(
            cached if isinstance(cached, str) else huggingface_hub.hf_hub_download(model, name)
        )
    except Exception as error:  # the hub's errors share no base class
        raise ScoringError(
            f"The model {model} is not on this machine, and its {name} could not be downloaded "
            "from huggingface.co. Check the name and the network, or name a folder that holds it."
        ) from error
