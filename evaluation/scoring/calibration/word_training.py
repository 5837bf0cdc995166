"""Fits the weights that read words. Only this module needs scikit-learn."""

from typing import Any

import numpy as np

from ..matching.lexicon import words
from ..types import ScoringError
from .fitting import logistic
from .labelled import FOLDS
from .model import Model, Weights, chances
from .table import COLUMNS, MEASURES

# More of these never lowers the chance, and more of those never raises it. That keeps the trees
# sensible on answers unlike any that they were grown on.
_RAISES = words(
    "contained credit recall recall_all recall_letters words_met first_met last_met likeness "
    "partial_ratio token_set_ratio references_met mean_credit accepted_words precision date_agrees "
    "within_period period_covers longest_run coverage overlap phrasing same_reply ceiling"
)
_LOWERS = ("words_missing", "any_date_differs", "declines", "rival_names_first")
_PASSAGE_INPUTS = ("coverage", "overlap", "phrasing")
_INPUTS = ("ceiling", *MEASURES)
_RIDGE = 10.0
_MOST_SHIFT = 0.5
_TREES = {
    "max_iter": 250,
    "learning_rate": 0.04,
    "max_depth": 4,
    "min_samples_leaf": 25,
    "l2_regularization": 5.0,
    "max_features": 0.3,
    "early_stopping": False,
    "random_state": 0,
}


def held_out_logits(
    table: np.ndarray, correct: np.ndarray, fold: np.ndarray, used: np.ndarray, passage: Weights
) -> tuple[np.ndarray, float]:
    """Each row's logit from trees that never saw its question, and the shift in their bias.

    Trees grow on the `used` rows. At a plain 0.5, more right answers fail than wrong ones pass,
    and every pass rate comes out low. The shift is the one at which the two errors cancel.
    """
    logits = np.zeros(len(table))
    for k in range(FOLDS):
        trees = grow_trees(table[used & (fold != k)], correct[used & (fold != k)])
        logits[fold == k] = Model({"passage": passage, "trees": trees}).by_words(table[fold == k])
    share = 1 - table[:, COLUMNS.index("passage")]

    def excess(shift: float) -> int:
        passed = chances(logits + shift * share, table) >= 0.5
        return abs(int(passed[used].sum() - correct[used].sum()))

    shift = min(
        np.linspace(-_MOST_SHIFT, _MOST_SHIFT, 51).tolist(), key=lambda s: (excess(s), abs(s))
    )
    return logits + shift * share, shift


def grow_trees(table: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    try:
        from sklearn.ensemble import HistGradientBoostingClassifier
        from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
    except ImportError as error:
        raise ScoringError("Rebuilding the weights needs `pip install scikit-learn`.") from error

    used = table[:, COLUMNS.index("settled")] < 0
    inputs = table[used][:, [COLUMNS.index(name) for name in _INPUTS]]
    directions = [(name in _RAISES) - (name in _LOWERS) for name in _INPUTS]
    grown = HistGradientBoostingClassifier(monotonic_cst=directions, **_TREES)
    with threadpool_limits(1):  # on so few rows, threads only wait for each other
        grown.fit(inputs, labels[used])
    # The mean of the trees and a logistic regression does better on new questions than either.
    centre, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.05)
    design = np.column_stack([np.ones(len(inputs)), (inputs - centre) / spread])
    level, *scaled = logistic(design, labels[used], np.array([0.01] + [_RIDGE] * len(_INPUTS)))
    slopes = np.array(scaled) / spread
    return {
        "bias": round(float(grown._baseline_prediction.item() + level - slopes @ centre) / 2, 4),
        "weights": dict(zip(_INPUTS, (slopes / 2).round(5).tolist(), strict=True)),
        "nodes": [_nested(tree.nodes, 0) for (tree,) in grown._predictors],
    }


def _nested(nodes: np.ndarray, at: int) -> Any:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]) / 2, 4)
    name, cut = _INPUTS[node["feature_idx"]], round(float(node["num_threshold"]), 5)
    return [name, cut, _nested(nodes, node["left"]), _nested(nodes, node["right"])]


def fit_passages(first: np.ndarray, second: np.ndarray, preference: np.ndarray) -> dict[str, Any]:
    """From pairs of answers; `preference` runs from -2 (the first is much better) to 2.

    Preferences order answers but do not say which are acceptable, so the level is a convention:
    the median answer gets 0.5, and a copy of the reference 0.98.
    """
    columns = [COLUMNS.index(name) for name in _PASSAGE_INPUTS]
    design = (second - first)[:, columns]
    weights = logistic(design, (preference + 2) / 4, np.full(len(columns), 0.5)).clip(0.01)
    middle = np.median(np.concatenate([first, second])[:, columns] @ weights)
    scale = np.log(0.98 / 0.02) / (weights.sum() - middle)
    return {
        "bias": round(float(-middle * scale), 4),
        "weights": dict(zip(_PASSAGE_INPUTS, (weights * scale).round(4).tolist(), strict=True)),
    }
