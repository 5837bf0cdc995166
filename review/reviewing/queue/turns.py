"""The server's threads take turns at the review screen's steps."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Seconds; then a step goes ahead, so that one slow step stalls nobody for long.
LONGEST_WAIT = 3
LONGEST_ON_POSTGRES = 0.5  # there, the slow one may be waiting on another dataset
_turn = threading.Lock()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A thread that holds the database's lock would otherwise wait for others at each query."""
    patience = LONGEST_WAIT if connection.vendor == "sqlite" else LONGEST_ON_POSTGRES
    taken = _turn.acquire(timeout=patience)
    try:
        yield
    finally:
        if taken:
            _turn.release()
