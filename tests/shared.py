"""Public data, read in place from the folder that CAPBENCH_PUBLIC_DATA names."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def shared(relative):
    folder = os.environ.get("CAPBENCH_PUBLIC_DATA")
    if not folder or not Path(folder, relative).exists():
        pytest.skip(f"CAPBENCH_PUBLIC_DATA has no {relative}", allow_module_level=True)
    return Path(folder, relative).resolve()
