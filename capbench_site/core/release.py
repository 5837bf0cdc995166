"""Which release this is."""

from functools import cache
from pathlib import Path


@cache
def release() -> str:
    import tomllib
    from importlib import metadata

    checkout = Path(__file__).resolve().parents[2] / "pyproject.toml"
    if checkout.exists():
        return str(tomllib.loads(checkout.read_text(encoding="utf-8"))["project"]["version"])
    return metadata.version("capbench")
