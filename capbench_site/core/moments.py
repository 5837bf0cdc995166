"""Reading the database as it stood at one moment, while others go on writing."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection

from capbench_site.core.progress import Progress

_BEGIN = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}


@contextmanager
def one_moment(progress: Progress) -> Iterator[Progress]:
    """No writer waits for it. Write nothing inside, and report to the progress that it gives."""
    if connection.in_atomic_block:
        yield progress
        return
    with ThreadPoolExecutor(1) as thread:
        _execute(_BEGIN[connection.vendor])
        try:
            yield _Relay(progress, thread)
        finally:
            thread.submit(lambda: connection.close())
            _execute("ROLLBACK")


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)


class _Relay(Progress):
    """A job's progress is a write, so it goes through another thread's connection."""

    def __init__(self, progress: Progress, thread: ThreadPoolExecutor) -> None:
        super().__init__()
        self._progress, self._thread = progress, thread

    def stage(self, label: str, total: int = 0, done: int = 0) -> None:
        self._thread.submit(self._progress.stage, label, total, done).result()

    def advance(self, count: int = 1) -> None:
        self._thread.submit(self._progress.advance, count).result()

    def warn(self, message: str) -> None:
        self._thread.submit(self._progress.warn, message).result()
