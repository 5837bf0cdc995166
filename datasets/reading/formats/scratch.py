"""Temporary copies that last as long as one reading."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..limits import MB


def scratch_folder(scratch: ExitStack) -> Path:
    return Path(scratch.enter_context(tempfile.TemporaryDirectory(prefix="capbench-")))


def copy_to_scratch(stream: Any, scratch: ExitStack, check: Callable[[int], None]) -> Path:
    """`check` sees the size as it grows, since an archive's own account of it may lie."""
    path, size = scratch_folder(scratch) / "contents", 0
    with path.open("wb") as copy:
        while chunk := stream.read(MB):
            size += len(chunk)
            check(size)
            copy.write(chunk)
    return path
