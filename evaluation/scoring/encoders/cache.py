"""Embeddings kept by back end, model and text, in SQLite files that processes can share."""

import hashlib
import logging
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

_KEPT = 500_000  # about 1 GB of MiniLM's; the oldest go first
_AT_ONCE = 500
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (digest BLOB UNIQUE NOT NULL, vector BLOB NOT NULL)"
log = logging.getLogger(__name__)


class EmbeddingCache:
    """For one thread at a time. With no folder, or a faulty one, it lasts until it is closed."""

    def __init__(self, folder: Path | None, encoder: str) -> None:
        self._path = folder / "embeddings" / f"{_digest(encoder).hex()}.sqlite3" if folder else None
        try:
            self._store = self._open()
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def get(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        by_digest = {_digest(text): text for text in texts}
        digests, found = list(by_digest), {}
        try:
            for at in range(0, len(digests), _AT_ONCE):
                some = digests[at : at + _AT_ONCE]
                query = f"SELECT * FROM vectors WHERE digest IN ({','.join('?' * len(some))})"
                for digest, vector in self._store.execute(query, some).fetchall():
                    found[by_digest[digest]] = np.frombuffer(vector, dtype="<f4")
        except sqlite3.Error as error:
            self.close()
            self._give_up(error)
        return found

    def put(self, vectors: Mapping[str, np.ndarray]) -> None:
        rows = [(_digest(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items()]
        try:
            with self._store:
                self._store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                self._store.execute(
                    "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                    (_KEPT,),
                )
        except sqlite3.Error as error:
            self.close()
            self._give_up(error)

    def close(self) -> None:
        self._store.close()

    def _open(self) -> sqlite3.Connection:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        # "" is a temporary file, so memory stays flat even with no folder.
        store = sqlite3.connect(
            self._path or "", timeout=30, isolation_level="IMMEDIATE", check_same_thread=False
        )
        try:
            store.execute(_TABLE)
        except sqlite3.Error:
            store.close()
            raise
        return store

    def _give_up(self, error: Exception) -> None:
        if self._path:
            log.warning("Going on without the embedding cache %s: %s", self._path, error)
        self._path = None
        self._store = self._open()


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
