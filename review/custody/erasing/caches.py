"""The caches on this machine's disk. They are keyed by hashes, so they are emptied whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

from capbench_site.config.home import cache_dir
from capbench_site.core.canonical import digest
from capbench_site.jobs.models import Job
from review.custody.erasing.ordering import JOB


def mark_of(runs: list[int], dataset: int, whole: bool) -> str:
    return digest([runs, dataset, whole])[:16]


def empty(*marks: str) -> None:
    for path in cache_dir().glob("embeddings/*.sqlite3"):
        _empty_vectors(path)
    for path in cache_dir().glob("statements/*/*.*"):
        path.unlink(missing_ok=True)
    cache_dir().mkdir(parents=True, exist_ok=True)
    with _followed().open("a") as file:
        file.writelines(f"{mark}\n" for mark in marks)


def catch_up() -> None:
    """An erasure runs on one machine, and each of the others has caches of its own."""
    done = Job.objects.filter(kind=JOB, state=Job.State.DONE).values_list("arguments", flat=True)
    known = _followed().read_text().split() if _followed().exists() else []
    if new := {mark_of(**arguments) for arguments in done}.difference(known):
        empty(*new)


def _followed() -> Path:
    return cache_dir() / "erasures"


def _empty_vectors(path: Path) -> None:
    """In place, since a scorer may have it open."""
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as vectors:
            vectors.execute("DELETE FROM vectors")
            vectors.execute("VACUUM")
    except sqlite3.Error:
        path.unlink(missing_ok=True)
