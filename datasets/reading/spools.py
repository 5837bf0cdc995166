"""Keep any number of rows, and of ids, in flat memory."""

import pickle
import sqlite3
import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import Any

BATCH_ROWS = 100
BYTES_IN_MEMORY = 16 * 1024 * 1024
IDS_IN_MEMORY = 100_000


class Spool:
    """A list that only grows, and moves to a nameless temporary file once it is large."""

    def __init__(self, in_memory: int = BYTES_IN_MEMORY) -> None:
        self._file = tempfile.SpooledTemporaryFile(in_memory)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._batch: list[Any] = []
        self._count = 0
        self.size = 0

    def append(self, item: Any) -> None:
        self._batch.append(item)
        self._count += 1
        if len(self._batch) == BATCH_ROWS:
            self._file.seek(self.size)
            self.size += self._file.write(pickle.dumps(self._batch, pickle.HIGHEST_PROTOCOL))
            self._batch = []

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        position = 0
        while position < self.size:
            with self._lock:
                self._file.seek(position)
                batch = pickle.load(self._file)
                position = self._file.tell()
            yield from batch
        yield from self._batch


class Register:
    """Text to a number, like a dict, but on disk past the first hundred thousand."""

    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._store: Any = None

    def get(self, key: str) -> int | None:
        value = self._recent.get(key)
        if value is None and self._store:
            found = self._store.execute("SELECT value FROM seen WHERE key = ?", (key,)).fetchone()
            return found and found[0]
        return value

    def set(self, key: str, value: int) -> None:
        self._recent[key] = value
        if len(self._recent) >= IDS_IN_MEMORY:
            self._move_to_disk()

    def _move_to_disk(self) -> None:
        try:
            if not self._store:
                self._store = sqlite3.connect("", check_same_thread=False)
                weakref.finalize(self, self._store.close)
                self._store.execute("CREATE TABLE seen (key PRIMARY KEY, value) WITHOUT ROWID")
            self._store.executemany("REPLACE INTO seen VALUES (?, ?)", sorted(self._recent.items()))
        except sqlite3.OperationalError as error:
            raise OSError(str(error)) from error
        self._recent.clear()
