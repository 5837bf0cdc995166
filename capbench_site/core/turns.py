"""SQLite has one writer. Long work takes turns with people, and hurries when it is alone."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection, transaction

LOOK_MS = 3  # between a waiting writer's looks at the lock
EAGER = 2.0  # seconds of that; a lock that is held for longer will not be freed soon
GAP = 2 * LOOK_MS / 1000
COMPANY_STAYS = 10.0  # seconds after another's last write
LONGEST_PAUSE = 0.2
_IN_MEMORY = 2
_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


class _Pace(threading.local):
    resume = 0.0
    company_until = 0.0
    seen: tuple[int, int] | None = None  # the connection, and SQLite's count of others' commits


_pace = _Pace()


def watch_the_lock(*, connection: Any, **_: Any) -> None:
    """For `connection_created`."""
    if connection.vendor == "sqlite" and _eagerly not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _eagerly)


def _eagerly(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    """SQLite by itself soon looks only ten times a second, and so misses every short gap."""
    database = context["connection"].connection
    if many or database.in_transaction or not sql.startswith(_WRITES):
        return execute(sql, params, many, context)
    with _pragma(database, "busy_timeout", LOOK_MS):
        until = time.monotonic() + EAGER
        while time.monotonic() < until:
            try:
                return execute(sql, params, many, context)
            except OperationalError as error:
                if getattr(error.__cause__, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                    raise
    return execute(sql, params, many, context)


def has_company() -> bool:
    """Whether others have lately written to the same SQLite file."""
    if connection.vendor != "sqlite":
        return False
    connection.ensure_connection()
    database = connection.connection
    seen = id(database), database.execute("PRAGMA data_version").fetchone()[0]
    if _pace.seen and _pace.seen[0] == seen[0] and _pace.seen != seen:
        _pace.company_until = time.monotonic() + COMPANY_STAYS
    _pace.seen = seen
    return time.monotonic() < _pace.company_until


@contextmanager
def short_write() -> Iterator[None]:
    """One transaction of many. In company, it leaves the lock free for two thirds of the time."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with transaction.atomic():
            yield
        return
    time.sleep(max(0.0, _pace.resume - time.monotonic()))
    connection.ensure_connection()
    # Else SQLite copies each page that a statement changes to a file, in case the statement fails.
    with _pragma(connection.connection, "temp_store", _IN_MEMORY), transaction.atomic():
        began = time.monotonic()
        yield
    ended = time.monotonic()
    _pace.resume = ended + GAP + min(2 * (ended - began), LONGEST_PAUSE) * has_company()


@contextmanager
def fleeting_write() -> Iterator[None]:
    """A transaction that does not wait for the disk, for what a power cut may take with it."""
    if connection.in_atomic_block:
        with transaction.atomic():
            yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL synchronous_commit = off")
            yield
    else:
        connection.ensure_connection()
        # With a write-ahead log, level 1 cannot damage the file.
        with _pragma(connection.connection, "synchronous", 1), transaction.atomic():
            yield


@contextmanager
def _pragma(database: sqlite3.Connection, name: str, value: int) -> Iterator[None]:
    (usual,) = database.execute(f"PRAGMA {name}").fetchone()
    database.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        database.execute(f"PRAGMA {name} = {usual}")
