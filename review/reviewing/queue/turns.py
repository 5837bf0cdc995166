"""On SQLite, the server's threads take turns at the review screen's steps."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

LONGEST_WAIT = 3  # seconds; then a step goes ahead, so that one slow step stalls nobody for long
_turn = threading.Lock()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """SQLite's own waiting is by sleep and retry, which idles the lock and starves some writers."""
    taken = connection.vendor == "sqlite" and _turn.acquire(timeout=LONGEST_WAIT)
    try:
        yield
    finally:
        if taken:
            _turn.release()
