"""Similarity back ends. Each is imported, and its model loaded, only when a text needs it."""

import os
import threading
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

# Back end: its module, its class, and its default model.
_ENCODERS = {
    "onnx": ("onnx", "OnnxEncoder", "Xenova/all-MiniLM-L6-v2"),
    "sentence-transformers": ("sbert", "SbertEncoder", "sentence-transformers/all-MiniLM-L6-v2"),
    "openai": ("endpoint", "EndpointEncoder", "text-embedding-3-small"),
}
_loading = threading.Lock()


def encoder_name(back_end: str, model: str = "") -> str:
    """As a score's explanation records it."""
    return f"{back_end}:{model or _ENCODERS[back_end][2]}" if back_end in _ENCODERS else back_end


def cache_key(back_end: str, model: str = "") -> str:
    """The name, and whatever else can give other vectors under that name."""
    name = encoder_name(back_end, model) if back_end in _ENCODERS else f"{back_end}:{model}"
    if back_end == "openai":
        return f"{name}@{os.environ.get('OPENAI_BASE_URL', '')}"
    if model and (folder := Path(model).expanduser()).is_dir():
        changed = max((file.stat().st_mtime_ns for file in folder.rglob("*.*")), default=0)
        return f"{name}@{folder.resolve()}@{changed}"
    return name


def load(back_end: str, model: str = "") -> Callable[..., Any]:
    """A local model is loaded once in a process, and shared by its threads."""
    if back_end == "openai":
        return _build(back_end, model)
    with _loading:
        return _shared(back_end, model, cache_key(back_end, model))


@lru_cache(maxsize=2)
def _shared(back_end: str, model: str, _key: str) -> Callable[..., Any]:
    return _build(back_end, model)


def _build(back_end: str, model: str) -> Callable[..., Any]:
    module, name, default = _ENCODERS[back_end]
    return getattr(import_module(f".{module}", __name__), name)(model or default)
