"""Named locks for long work. The system frees one when its holder dies, even by `kill -9`."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout

# Else PostgreSQL would keep the locks of a machine that lost power for over two hours.
_KEEPALIVES = {"idle": 30, "interval": 10, "count": 3}
_WATCH_US = ", ".join(
    f"set_config('tcp_keepalives_{name}', '{value}', false)" for name, value in _KEEPALIVES.items()
)

_thread = threading.local()


@contextmanager
def held(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold the lock. With `wait` off, it yields False at once where another holds it."""
    mine: set[str] = _thread.__dict__.setdefault("names", set())
    if name in mine:
        yield True
        return
    lock = _in_postgres if connection.vendor == "postgresql" else _in_home
    with lock(hashlib.sha256(name.encode()).digest()[:8], wait) as got:
        if got:
            mine.add(name)
        try:
            yield got
        finally:
            mine.discard(name)


def holds(name: str) -> bool:
    """Whether this very thread has the lock."""
    return name in _thread.__dict__.get("names", ())


@contextmanager
def _in_postgres(key: bytes, wait: bool) -> Iterator[bool]:
    number = int.from_bytes(key, signed=True)
    with connection.cursor() as cursor:
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        cursor.execute(f"SELECT {function}(%s), {_WATCH_US}", [number])
        got = wait or cursor.fetchone()[0]
    try:
        yield got
    finally:
        if got:
            with suppress(Error), connection.cursor() as cursor:  # a lost connection freed it
                cursor.execute("SELECT pg_advisory_unlock(%s)", [number])


@contextmanager
def _in_home(key: bytes, wait: bool) -> Iterator[bool]:
    lock = FileLock(settings.HOME / "locks" / key.hex())
    with suppress(Timeout):
        lock.acquire(blocking=wait)
    try:
        yield lock.is_locked
    finally:
        lock.release()
