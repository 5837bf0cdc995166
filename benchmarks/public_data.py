"""Where the public sets lie. docs/reference/public-data.md says where each comes from."""

import os
import sys
from pathlib import Path


def public_data(relative: str) -> Path:
    folder = os.environ.get("CAPBENCH_PUBLIC_DATA")
    if not folder or not Path(folder, relative).exists():
        sys.exit(f"Skipped: set CAPBENCH_PUBLIC_DATA to a folder that holds {relative}.")
    return Path(folder, relative).resolve()
