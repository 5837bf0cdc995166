"""DeBERTa-v3 classifiers on ONNX Runtime, from their published weights and with no PyTorch.

Each pair is read alone. Padding would move the 8-bit rounding, and with it a row's score.
"""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx.numpy_helper
import onnx.parser
from safetensors import safe_open
from tokenizers import Tokenizer

from ..encoders.base import model_file, one_core_session
from ..types import ScoringError
from . import Pair
from .labels import Labels

_LAYER = Path(__file__).with_name("deberta_layer.onnxtxt")
_MAX_TOKENS = 256
_BUCKETS, _FARTHEST = 256, 512
_LEVELS = 63  # seven bits: with eight, AVX2's sums of two products overflow
_DESIGN = {
    "model_type": "deberta-v2",
    "position_buckets": _BUCKETS,
    "max_position_embeddings": _FARTHEST,
    "position_biased_input": False,
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "type_vocab_size": 0,
    "hidden_act": "gelu",
    "conv_kernel_size": None,
}
_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_NORMS = {"middle": "attention.output.LayerNorm", "out": "output.LayerNorm"}
Part = tuple[np.ndarray, np.ndarray]  # a weight and a bias


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    return all(config.get(name) == value for name, value in _DESIGN.items())


class Deberta:
    batch = 1

    def __init__(self, model: str, config: Mapping[str, Any]) -> None:
        self._labels = Labels(model, config.get("id2label", {}))
        self._heads = config["num_attention_heads"]
        tokenizer = model_file(model, "tokenizer.json")
        self._path = model_file(model, "model.safetensors")
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._load(config["num_hidden_layers"])
        except Exception as error:  # the libraries raise bare Exceptions
            raise ScoringError(
                f"The model {model} is damaged. Delete {self._path.parent} and get it again."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def __call__(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self._labels(np.array([self._logits(pair) for pair in pairs]))

    def _logits(self, pair: Pair) -> np.ndarray:
        ids = self._tokenizer.encode(*pair).ids
        words = np.concatenate([self._words[at : at + 1] for at in ids])
        states = _normalised(words.astype(np.float32), self._word_norm)
        feed = _positions(len(ids), self._heads)
        for layer in self._layers:
            keep = np.array([1 if layer is self._layers[-1] else len(ids)])
            (states,) = layer.run(None, {"states": states, "keep": keep, **feed})
        pooled = _dense(states[0], self._pooler)
        gates = np.array([1 + math.erf(value / math.sqrt(2)) for value in pooled.tolist()]) / 2
        return _dense(pooled * gates, self._classifier)

    def _load(self, layers: int) -> None:
        # Half of the model is its vocabulary, which stays on disk but for the words that are used.
        file = safe_open(self._path, "np")
        self._words = file.get_slice("deberta.embeddings.word_embeddings.weight")
        self._word_norm = self._part("deberta.embeddings.LayerNorm")
        self._pooler, self._classifier = self._part("pooler.dense"), self._part("classifier")
        positions = self._tensor("deberta.encoder.rel_embeddings.weight")
        positions = _normalised(positions, self._part("deberta.encoder.LayerNorm"))
        self._layers = [self._layer(number, positions) for number in range(layers)]

    def _layer(self, number: int, positions: np.ndarray) -> Any:
        prefix = f"deberta.encoder.layer.{number}."
        parts = {name: self._part(prefix + key) for name, key in (_PARTS | _NORMS).items()}
        values = {f"{name}_bias": bias for name, (_, bias) in parts.items()}
        values |= {f"{name}_gain": parts[name][0] for name in _NORMS}
        values["narrow"] = parts["narrow"][0].T
        for name in _PARTS.keys() - {"narrow"}:
            weight = parts[name][0].T
            step = np.abs(weight).max(axis=0).clip(1e-12) / _LEVELS
            values |= {name: np.round(weight / step).astype(np.int8), f"{name}_step": step}
        for name, part in (("position_queries", "query"), ("position_keys", "key")):
            by_head = _dense(positions, parts[part]).reshape(len(positions), self._heads, -1)
            values[name] = by_head.transpose(1, 0, 2)
        scale = (3 * positions.shape[1] / self._heads) ** -0.5
        values["scale"] = np.array(scale, dtype=np.float32)
        values |= {"split": np.array([0, self._heads, -1]), "nought": np.array([0])}
        network = onnx.parser.parse_model(_LAYER.read_text(encoding="utf-8"))
        network.graph.initializer.extend(map(onnx.numpy_helper.from_array, values.values(), values))
        return one_core_session(network.SerializeToString())

    def _part(self, name: str) -> Part:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> np.ndarray:
        with safe_open(self._path, "np") as file:  # closing it gives the mapped pages back
            return file.get_tensor(name).astype(np.float32)


def _positions(length: int, heads: int) -> dict[str, np.ndarray]:
    """Near distances have a bucket each, and far ones share them on a scale of logarithms."""
    distances, half = np.arange(1 - length, length), _BUCKETS // 2
    sizes = np.abs(distances).clip(1)
    far = np.ceil(np.log(sizes / half) / np.log((_FARTHEST - 1) / half) * (half - 1)) + half
    buckets = np.where(sizes <= half, distances, np.sign(distances) * far).astype(np.int64)
    tokens = np.arange(length)
    place = (buckets - buckets[0])[tokens[:, None] - tokens + length - 1]
    rows = np.arange(buckets[0], buckets[-1] + 1) + _BUCKETS
    return {"rows": rows, "place": np.tile(place, (heads, 1, 1))}


def _dense(values: np.ndarray, part: Part) -> np.ndarray:
    return values @ part[0].T + part[1]


def _normalised(values: np.ndarray, part: Part) -> np.ndarray:
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / np.sqrt((centred**2).mean(axis=-1, keepdims=True) + 1e-7) * part[0] + part[1]
