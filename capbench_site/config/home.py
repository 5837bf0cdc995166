"""Where CapBench keeps its state. No Django here: `score` needs the cache and nothing else."""

import os
from pathlib import Path


def home_dir() -> Path:
    return Path(os.environ.get("CAPBENCH_HOME") or "~/.capbench").expanduser().absolute()


def cache_dir() -> Path:
    return home_dir() / "cache"
