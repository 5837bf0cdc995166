"""Public data that lies beside the checkout. Tests read it in place."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def shared(relative):
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent", allow_module_level=True)
    return path
