"""Hidden folders for work in progress. They hold answers, so none may be left behind."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout


@contextmanager
def scratch_folder(parent: Path, mode: int = 0o777) -> Iterator[Path]:
    """It is noted in the home first, so that `sweep` finds it should this process be killed."""
    sweep()
    name = secrets.token_hex(8)
    folder, note = parent.absolute() / f".capbench.{name}.partial", _notes() / name
    note.parent.mkdir(exist_ok=True)
    with FileLock(f"{note}.lock"):
        note.write_bytes(os.fsencode(folder))
        try:
            folder.mkdir(mode, parents=True)
            yield folder
        finally:
            _remove(note)
    _forget(note)


def sweep() -> None:
    """Remove each folder whose writer has died."""
    for note in _notes().glob("?" * 16):
        with suppress(Timeout, FileNotFoundError):
            with FileLock(f"{note}.lock", blocking=False):
                _remove(note)
            _forget(note)


def _notes() -> Path:
    return Path(settings.HOME) / "unfinished"


def _remove(note: Path) -> None:
    folder = Path(os.fsdecode(note.read_bytes()))
    if folder.name == f".capbench.{note.name}.partial":
        shutil.rmtree(folder, ignore_errors=True)
    note.unlink()


def _forget(note: Path) -> None:
    with suppress(OSError):
        Path(f"{note}.lock").unlink()
