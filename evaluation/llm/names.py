"""Telling one model under two names from two models."""

import re

_SNAPSHOT = re.compile(r"(?:[-_@:.](?:latest|\d{4}-\d\d-\d\d|\d{8}|\d{4}|gguf|q\d\w*))+$")


def same_model(one: str, other: str) -> bool:
    """A provider's prefix, a date and a quantisation do not make another model."""
    return bool(_family(one)) and _family(one) == _family(other)


def _family(name: str) -> str:
    return re.sub(r"[\W_]", "", _SNAPSHOT.sub("", name.strip().lower().rpartition("/")[2]))
