"""Evaluates weights. They are plain JSON that names the columns it reads:

    {"trees": {"bias": 0.8, "weights": {"recall": 1.1}, "nodes": [["recall", 0.5, LOW, HIGH], ...]},
     "passage": LINEAR,
     "meaning": {"name": LINEAR, "sentence": LINEAR, "contrast": LINEAR, "paragraph": LINEAR},
     "grounding": {"unread": LINEAR, "read": LINEAR, "open": LINEAR},
     "refit": LINEAR}

`trees` and `passage` give a logit by words; a leaf is a number. Each later part corrects the logit
before it, and LINEAR is {"bias": 0.1, "slope": 0.9, "weights": {"coverage": 4.2}}. A part left out
is the shipped one, so a refit stores only its correction.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..types import SUREST, ScoringError
from .table import COLUMN, COLUMNS

Weights = Mapping[str, Any]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_PARTS = ("trees", "passage", "meaning", "grounding", "refit")
_UNCHANGED: Weights = {"bias": 0.0, "weights": {}}
_ROWS = 64  # at a time; the walk holds rows × trees numbers


def shipped_weights() -> dict[str, Any]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def predict(weights: Weights | None, features: np.ndarray) -> np.ndarray:
    """p_correct for each row of `features`. None means the shipped weights."""
    return Model(weights).predict(features)


class Model:
    def __init__(self, weights: Weights | None) -> None:
        try:
            if weights is not None and not weights.keys() & set(_PARTS):
                raise KeyError("refit")
            shipped, forest = _shipped()
            parts = {"meaning": {}, "grounding": {}, **shipped, **(weights or {})}
            self._forest = _Forest(weights["trees"]) if weights and "trees" in weights else forest
            self._passage = _Linear(parts["passage"])
            self._meaning = {
                COLUMN[f"read_{kind}"]: _Linear(part) for kind, part in parts["meaning"].items()
            }
            self._unread, self._read, self._open = (
                _Linear(parts["grounding"].get(name, _UNCHANGED))
                for name in ("unread", "read", "open")
            )
            refit = parts.get("refit", _UNCHANGED)
            # A refit that saw no readings corrects words, and would spoil the rows that are read.
            self._refit, self._refits_read = _Linear(refit), bool(refit.get("read"))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ScoringError(
                f"These are not weights that this version can read ({error}). Fit them again."
            ) from error

    def predict(self, features: np.ndarray) -> np.ndarray:
        features = as_features(features)
        return chances(self.logits(features), features)

    def open_chance(self, features: np.ndarray) -> np.ndarray:
        """With no reference: from groundedness alone."""
        return sigmoid(self._open(features))

    def logits(self, features: np.ndarray) -> np.ndarray:
        logits = self.by_passages(self.by_meaning(self.by_words(features), features), features)
        refitted = self._refit.slope * logits + self._refit(features)
        return np.where(self._refits_read | (features[:, COLUMN["read"]] == 0), refitted, logits)

    def by_words(self, features: np.ndarray) -> np.ndarray:
        share = features[:, COLUMN["passage"]]
        return (1 - share) * self._forest(features) + share * self._passage(features)

    def by_meaning(self, logits: np.ndarray, features: np.ndarray) -> np.ndarray:
        for column, part in self._meaning.items():
            if (rows := features[:, column] == 1).any():
                logits = np.where(rows, part.slope * tempered(logits) + part(features), logits)
        return logits

    def by_passages(self, logits: np.ndarray, features: np.ndarray) -> np.ndarray:
        if not (share := grounding_share(features)).any():
            return logits
        read = features[:, COLUMN["read"]] == 1
        return logits + share * np.where(read, self._read(features), self._unread(features))


def tempered(logits: np.ndarray) -> np.ndarray:
    """Outside trivia, words are surer than they should be."""
    return logits.clip(-4, 4)


def grounding_share(features: np.ndarray) -> np.ndarray:
    """The shorter the reference, the more it says by itself."""
    return features[:, COLUMN["has_passages"]] * (0.3 + 0.7 * features[:, COLUMN["passage"]])


def chances(logits: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Rules have the last word: they settle some rows, and put a ceiling on others."""
    settled, read, own, guards = (
        features[:, COLUMN[name]] for name in ("settled", "read", "read_ceiling", "ceiling")
    )
    capped = np.minimum(sigmoid(logits), np.where(read == 1, own, guards))
    return np.where(settled >= 0, settled, capped.clip(1 - SUREST, SUREST))


def as_features(features: Any) -> np.ndarray:
    table = np.asarray(features, dtype=np.float64)
    if table.size and (table.ndim != 2 or table.shape[1] != len(COLUMNS)):
        raise ScoringError("Features must be rows that `calibration.features` made.")
    return table.reshape(-1, len(COLUMNS))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class _Linear:
    def __init__(self, part: Weights) -> None:
        self._bias, self.slope = float(part["bias"]), float(part.get("slope", 1.0))
        self._weights = np.zeros(len(COLUMNS))
        for name, weight in part["weights"].items():
            self._weights[COLUMN[name]] = float(weight)
        if not np.isfinite(self._weights.sum() + self._bias + self.slope):
            raise ValueError("a weight is not finite")

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return self._bias + (features * self._weights).sum(axis=1)


class _Forest:
    """All trees in flat arrays, walked together. A leaf points to itself."""

    def __init__(self, part: Weights) -> None:
        self._linear, self._depth = _Linear(part), 0
        nodes: list[tuple[int, float, int, int, float]] = []
        self._roots = np.array([self._add(tree, nodes, 0) for tree in part["nodes"]], dtype=int)
        self._column, self._cut, left, right, self._value = map(np.array, zip(*nodes, strict=True))
        self._next = np.column_stack([left, right]).ravel()

    def _add(self, tree: Any, nodes: list[tuple[int, float, int, int, float]], depth: int) -> int:
        if isinstance(tree, int | float):
            self._depth = max(self._depth, depth)
            nodes.append((0, 0.0, len(nodes), len(nodes), float(tree)))
        else:
            name, cut, low, high = tree
            left, right = self._add(low, nodes, depth + 1), self._add(high, nodes, depth + 1)
            nodes.append((COLUMN[name], float(cut), left, right, 0.0))
        return len(nodes) - 1

    def __call__(self, features: np.ndarray) -> np.ndarray:
        sums = self._linear(features)
        for start in range(0, len(features), _ROWS):
            rows = features[start : start + _ROWS]
            at, firsts = self._roots, np.arange(len(rows))[:, None] * len(COLUMNS)
            for _ in range(self._depth):
                is_high = rows.take(firsts + self._column.take(at)) > self._cut.take(at)
                at = self._next.take(2 * at + is_high)
            sums[start : start + _ROWS] += self._value.take(at).sum(axis=-1)
        return sums


@cache
def _shipped() -> tuple[Weights, _Forest]:
    weights = shipped_weights()
    return weights, _Forest(weights["trees"])
