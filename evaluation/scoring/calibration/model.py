"""Evaluates weights: a linear model plus trees for short references, a linear one for passages.

Weights are plain JSON that names the columns it reads:

    {"trees": {"bias": 0.8, "weights": {"recall": 1.1}, "nodes": [["recall", 0.5, LOW, HIGH], ...]},
     "passage": {"bias": -3.1, "weights": {"coverage": 4.2}},
     "refit": {"bias": 0.1, "slope": 0.9, "weights": {...}}}

A leaf is a number. A part left out is the shipped one, so a refit stores only its correction.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..types import ScoringError
from .table import COLUMNS, SUREST

Weights = Mapping[str, Any]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_COLUMN = {name: place for place, name in enumerate(COLUMNS)}
_ROWS = 512  # at a time; the walk holds rows × trees numbers


def shipped_weights() -> dict[str, Any]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def predict(weights: Weights | None, features: np.ndarray) -> np.ndarray:
    """p_correct for each row of `features`. None means the shipped weights."""
    return Model(weights).predict(features)


class Model:
    def __init__(self, weights: Weights | None) -> None:
        try:
            given = dict(weights or {})
            if weights is not None and not given.keys() & {"trees", "passage", "refit"}:
                raise KeyError("refit")
            forest, passage = _shipped()
            self._forest = _Forest(given["trees"]) if "trees" in given else forest
            self._passage = _Linear(given["passage"]) if "passage" in given else passage
            refit = given.get("refit", {"bias": 0.0, "weights": {}})
            self._refit, self._slope = _Linear(refit), float(refit.get("slope", 1.0))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ScoringError(
                f"These are not weights that this version can read ({error}). Fit them again."
            ) from error

    def logits(self, features: np.ndarray) -> np.ndarray:
        share = features[:, _COLUMN["passage"]]
        base = (1 - share) * self._forest(features) + share * self._passage(features)
        return self._slope * base + self._refit(features)

    def predict(self, features: np.ndarray) -> np.ndarray:
        features = as_features(features)
        settled, ceiling = features[:, _COLUMN["settled"]], features[:, _COLUMN["ceiling"]]
        chance = np.minimum(sigmoid(self.logits(features)), ceiling).clip(1 - SUREST, SUREST)
        return np.where(settled >= 0, settled, chance)


def as_features(features: Any) -> np.ndarray:
    table = np.asarray(features, dtype=np.float64)
    if table.size and (table.ndim != 2 or table.shape[1] != len(COLUMNS)):
        raise ScoringError("Features must be rows that `calibration.features` made.")
    return table.reshape(-1, len(COLUMNS))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class _Linear:
    def __init__(self, part: Weights) -> None:
        self._bias = float(part["bias"])
        self._weights = np.zeros(len(COLUMNS))
        for name, weight in part["weights"].items():
            self._weights[_COLUMN[name]] = float(weight)
        if not np.isfinite(self._weights.sum() + self._bias):
            raise ValueError("a weight is not finite")

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return self._bias + (features * self._weights).sum(axis=1)


class _Forest:
    """All trees in flat arrays, walked together. A leaf points to itself."""

    def __init__(self, part: Weights) -> None:
        self._linear, self._depth = _Linear(part), 0
        nodes: list[tuple[int, float, int, int, float]] = []
        self._roots = np.array([self._add(tree, nodes, 0) for tree in part["nodes"]], dtype=int)
        self._column, self._cut, self._left, self._right, self._value = map(
            np.array, zip(*nodes, strict=True)
        )

    def _add(self, tree: Any, nodes: list[tuple[int, float, int, int, float]], depth: int) -> int:
        if isinstance(tree, int | float):
            self._depth = max(self._depth, depth)
            nodes.append((0, 0.0, len(nodes), len(nodes), float(tree)))
        else:
            name, cut, low, high = tree
            left, right = self._add(low, nodes, depth + 1), self._add(high, nodes, depth + 1)
            nodes.append((_COLUMN[name], float(cut), left, right, 0.0))
        return len(nodes) - 1

    def __call__(self, features: np.ndarray) -> np.ndarray:
        sums = self._linear(features)
        for start in range(0, len(features), _ROWS):
            rows = features[start : start + _ROWS]
            at = np.tile(self._roots, (len(rows), 1))
            for _ in range(self._depth):
                values = np.take_along_axis(rows, self._column[at], axis=1)
                at = np.where(values <= self._cut[at], self._left[at], self._right[at])
            sums[start : start + _ROWS] += self._value[at].sum(axis=1)
        return sums


@cache
def _shipped() -> tuple[_Forest, _Linear]:
    weights = shipped_weights()
    return _Forest(weights["trees"]), _Linear(weights["passage"])
