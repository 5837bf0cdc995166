"""Which release scored a baseline: another one may score the same answer differently."""

import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path


@cache
def release() -> str:
    checkout = Path(__file__).parents[3] / "pyproject.toml"
    if checkout.exists():
        return str(tomllib.loads(checkout.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("capbench")
