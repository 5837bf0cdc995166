"""Settings and keys come from the environment, or from a `.env` file."""

import os
from pathlib import Path

from capbench_site.config.home import home_dir


def load_env_files() -> None:
    """The environment wins over the working folder's `.env`, and that over the home's."""
    _load(Path(".env"))
    _load(home_dir() / ".env")


def _load(path: Path) -> None:
    if os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it never raises)
        from dotenv import load_dotenv

        load_dotenv(path, encoding="utf-8-sig")


def env_flag(name: str) -> bool:
    return os.environ.get(name, "").strip().lower() in {"1", "true", "yes", "on"}


def env_list(name: str) -> list[str]:
    return [item.strip() for item in os.environ.get(name, "").split(",") if item.strip()]
