"""Refits p_correct to a team's decisions, as a correction to weights that already work."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..types import ScoringError
from .model import Model, Weights, as_features, sigmoid
from .table import COLUMN, COLUMNS

_STEPS = 50
_LEVEL_EASE = 0.05  # how strict people are overall moves far more freely than any one feature


def fit(
    features: np.ndarray,
    labels: Sequence[bool] | np.ndarray,
    sample_weight: Sequence[float] | np.ndarray | None = None,
    prior: Weights | None = None,
    strength: float = 30.0,
) -> dict[str, Any]:
    """Weights for `predict` and ScoringConfig: `prior` (None: the shipped ones), corrected.

    The correction is a logistic regression on the prior's logit and on every feature, held towards
    zero by `strength`, so a few labels change little. Guards and settled rows stay as they are.
    """
    table, truth, mass = _checked(features, labels, sample_weight)
    if not strength > 0:
        raise ScoringError("strength must be above 0.")
    prior = {"refit": {"bias": 0.0, "slope": 1.0, "weights": {}}, **(prior or {})}
    used = table[:, COLUMN["settled"]] < 0
    if not used.any():
        return dict(prior)
    table, truth, mass = table[used], truth[used], mass[used] / mass[used].mean()

    logits = Model(prior).logits(table)
    inputs = np.column_stack([logits, table])
    centre, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.25)
    design = np.column_stack([np.ones(len(table)), (inputs - centre) / spread])
    penalty = np.full(design.shape[1], float(strength))
    penalty[:2] *= _LEVEL_EASE
    level, *scaled = logistic(design, truth, penalty, offset=logits, mass=mass)
    steps = np.array(scaled) / spread
    refit = _composed(prior["refit"], level - steps @ centre, steps)
    read = bool(prior["refit"].get("read") or table[:, COLUMN["read"]].any())
    return {**prior, "refit": {**refit, "read": read}}


def _checked(features: Any, labels: Any, masses: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    table, truth = as_features(features), np.asarray(labels, dtype=np.float64)
    mass = np.ones(len(table)) if masses is None else np.asarray(masses, dtype=float)
    if truth.shape != (len(table),) or mass.shape != truth.shape:
        raise ScoringError("Give one label, and one sample weight, for each row of features.")
    if not (np.isin(truth, (0, 1)).all() and np.isfinite(mass).all() and (mass > 0).all()):
        raise ScoringError("Labels must be true or false, and sample weights above 0.")
    return table, truth, mass


def logistic(
    design: np.ndarray,
    truth: np.ndarray,
    penalty: np.ndarray,
    *,
    offset: np.ndarray | float = 0.0,
    mass: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Ridge logistic regression by Newton's method, with steps halved until they help."""

    def loss(weights: np.ndarray) -> float:
        logits = offset + design @ weights
        return (mass * (np.logaddexp(0, logits) - truth * logits)).sum() + penalty @ weights**2 / 2

    weights = np.zeros(design.shape[1])
    for _ in range(_STEPS):
        chance = sigmoid(offset + design @ weights)
        gradient = design.T @ (mass * (chance - truth)) + penalty * weights
        curvature = (design.T * (mass * chance * (1 - chance))) @ design + np.diag(penalty)
        step, before = np.linalg.solve(curvature, gradient), loss(weights)
        while loss(weights - step) > before and np.abs(step).max() > 1e-9:
            step /= 2
        weights -= step
        if np.abs(step).max() < 1e-7:
            break
    return weights


def _composed(earlier: Weights, bias: float, steps: np.ndarray) -> dict[str, Any]:
    """One correction that does what the earlier one and this one do in turn."""
    gain = 1 + steps[0]
    weights = {
        name: round(float(gain * earlier["weights"].get(name, 0.0) + step), 6)
        for name, step in zip(COLUMNS, steps[1:], strict=True)
    }
    return {
        "bias": round(float(gain * earlier["bias"] + bias), 6),
        "slope": round(float(gain * earlier.get("slope", 1.0)), 6),
        "weights": {name: weight for name, weight in weights.items() if weight},
    }
