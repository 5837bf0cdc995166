"""Fits the weights that join readings and passages to what words say.

Nearly every input may push only the way that makes sense, so that it carries over to other domains.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize

from ..meaning.inquiry import CONTRAST, NAME, PARAGRAPH, SENTENCE
from .model import grounding_share, sigmoid, tempered
from .table import COLUMN


def _signed(raises: str, lowers: str) -> dict[str, int]:
    return dict.fromkeys(raises.split(), 1) | dict.fromkeys(lowers.split(), -1)


_NAME = _signed("forward_entails forward_lean", "forward_contradicts only_answer_declines")
_SENTENCE = _NAME | _signed(
    "backward_entails backward_lean reference_held answer_held replies_agree both_decline "
    "figures_met",
    "backward_contradicts guarded replies_differ figures_missed",
)
_WRONG = _signed(
    "like_right", "wrong_entails wrong_lean like_wrong wrong_by_words wrong_held new_figure"
)
# Beside the lean, a contradiction shows that the answer is on the subject. That cuts both ways.
_FREE = dict.fromkeys(("backward_contradicts", "wrong_contradicts", "wordiness"), 0)
_INPUTS = {
    NAME: _NAME,
    SENTENCE: _SENTENCE,
    CONTRAST: _SENTENCE | _WRONG | _FREE,
    PARAGRAPH: _SENTENCE | _signed("points_covered points_held", "points_contradicted"),
}
_GROUNDING = _signed("", "ungrounded against_passages")
_RIDGE, _MOST_SHIFT = 1.0, 0.3


def fit_meaning(
    table: np.ndarray, by_words: np.ndarray, correct: np.ndarray, mass: np.ndarray
) -> dict[str, Any]:
    """`by_words` holds logits from weights that never saw these questions."""
    parts = {}
    for kind, inputs in _INPUTS.items():
        read = table[:, COLUMN[f"read_{kind}"]] == 1
        rows = read & (table[:, COLUMN["read_ceiling"]] >= 0.5)
        if len(set(correct[rows])) == 2:
            design = np.column_stack([_design(table[rows], inputs), tempered(by_words[rows])])
            fitted = _bounded(design, correct[rows], [0, *inputs.values(), 1], mass[rows])
            fitted[0] += _balancing_shift(design @ fitted, mass[rows], mass[read] @ correct[read])
            parts[kind] = {**_part(fitted[:-1], inputs), "slope": round(fitted[-1], 4)}
    return parts


def fit_grounding(
    table: np.ndarray, logits: np.ndarray | None, correct: np.ndarray
) -> dict[str, Any]:
    """A correction to `logits` from the passages, or with None the whole of an open task's."""
    rows = table[:, COLUMN["has_passages"]] == 1
    if logits is not None:
        rows &= table[:, COLUMN["settled"]] < 0
    share = np.ones(len(table)) if logits is None else grounding_share(table)
    design = _design(table[rows], _GROUNDING) * share[rows, None]
    offset = 0.0 if logits is None else logits[rows]
    weights = _bounded(design, correct[rows], [0, *_GROUNDING.values()], 10.0, offset)
    return _part(weights, _GROUNDING)


def _balancing_shift(logits: np.ndarray, mass: np.ndarray, right: float) -> float:
    """The shift at which as many answers pass as are right, so that the two errors cancel."""
    shifts = np.linspace(-_MOST_SHIFT, _MOST_SHIFT, 31).tolist()
    return min(shifts, key=lambda shift: (abs(mass @ (logits + shift >= 0) - right), abs(shift)))


def _design(table: np.ndarray, inputs: Mapping[str, int]) -> np.ndarray:
    return np.column_stack([np.ones(len(table)), table[:, [COLUMN[name] for name in inputs]]])


def _part(weights: list[float], inputs: Mapping[str, int]) -> dict[str, Any]:
    bias, *rest = (round(weight, 4) for weight in weights)
    return {"bias": bias, "weights": {n: w for n, w in zip(inputs, rest, strict=True) if w}}


def _bounded(
    design: np.ndarray,
    truth: np.ndarray,
    signs: list[int],
    mass: np.ndarray | float,
    offset: np.ndarray | float = 0.0,
) -> list[float]:
    """Ridge logistic regression in which each weight keeps its sign. 0 is free, as the bias is."""
    penalty = np.array([0.01] + [_RIDGE] * (len(signs) - 1))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = offset + design @ weights
        value = (mass * (np.logaddexp(0, logits) - truth * logits)).sum() + penalty @ weights**2 / 2
        return value, design.T @ (mass * (sigmoid(logits) - truth)) + penalty * weights

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    return minimize(loss, np.zeros(len(signs)), jac=True, bounds=bounds).x.tolist()
