"""A sentence-transformers model on ONNX Runtime: the same vectors, without PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..types import ScoringError
from .base import GO_ON, unit

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


class OnnxEncoder:
    def __init__(self, model: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(_file(model, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(256)
        self.session = onnxruntime.InferenceSession(str(_file(model, "onnx/model.onnx")))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        rows = []
        for text in texts:
            ids = np.array([self.tokenizer.encode(text).ids])
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            rows.append(self.session.run(None, feed)[0][0].mean(axis=0))
        return unit(np.array(rows))


def _file(model: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(model, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(model, name))
    except Exception as error:
        raise ScoringError(f"The encoder {model} could not be downloaded. {GO_ON}") from error
