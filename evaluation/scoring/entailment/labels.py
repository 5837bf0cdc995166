"""From a classifier's outputs to a reading."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..types import ScoringError
from . import GO_ON


class Labels:
    def __init__(self, model: str, names: Mapping[Any, str]) -> None:
        ordered = [names[key].lower() for key in sorted(names, key=int)]
        starts = ("entail", "contradict")
        self._picks = np.array([[name.startswith(start) for start in starts] for name in ordered])
        if not self._picks[:, 0].any():
            raise ScoringError(
                f"{model} is no entailment model: its labels are {', '.join(ordered)}. {GO_ON}"
            )

    def __call__(self, logits: np.ndarray) -> np.ndarray:
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return (odds / odds.sum(axis=-1, keepdims=True)) @ self._picks
