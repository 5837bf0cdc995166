"""The key that signs sessions: made once for each home, never shipped."""

import os
import secrets

from filelock import FileLock

from capbench_site.config.home import home_dir
from capbench_site.core.errors import UserError


def prepare_home() -> str:
    """Make the home if it is missing, and return its secret key."""
    home = home_dir()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if key := os.environ.get("CAPBENCH_SECRET_KEY"):
            return key
        path = home / "secret_key"
        with FileLock(home / "secret_key.lock"):
            if not path.exists() or not path.stat().st_size:
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise UserError(
            f"Cannot use {home} as CapBench's home ({error.strerror}). "
            "Set CAPBENCH_HOME to a folder that you can write to."
        ) from error
