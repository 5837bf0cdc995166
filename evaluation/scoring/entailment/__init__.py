"""Entailment models: whether one text follows from another, or contradicts it."""

import os
import re
from typing import NamedTuple

from ..types import Case

OFF = "off"
DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
THROUGH_LIBRARY = "sentence-transformers:"  # before a name, keeps it from our own runner
GO_ON = "To go on by words alone, set CAPBENCH_MEANING=off (or `--meaning off`)."
Pair = tuple[str, str]  # a premise, and what may follow from it
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]")


class Reading(NamedTuple):
    """Two chances. What is left of 1 is that the premise says nothing either way."""

    entails: float
    contradicts: float


def model_name(setting: str, *, by_default: bool) -> str:
    """The model that a `meaning` setting stands for, or OFF."""
    name = setting.strip() or os.environ.get("CAPBENCH_MEANING", "").strip()
    name = name or ("on" if by_default else OFF)
    return {"on": DEFAULT_MODEL, OFF: OFF}.get(name.lower(), name)


def can_read(model: str, case: Case) -> bool:
    """The default model makes nothing of scripts other than Latin."""
    text = (case.expected_output or case.response or "")[:1000]
    if text.isascii() or not model.endswith(DEFAULT_MODEL):
        return model != OFF
    return len(_OTHER_SCRIPT.findall(text)) < 0.2 * len(text)
