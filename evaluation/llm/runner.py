"""Many calls at a time, with every reply saved by the calling thread as it arrives."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Cancelled, Progress

T = TypeVar("T")
R = TypeVar("R")

CONCURRENCY = 8
MOST_CONCURRENT = 128
HEARTBEAT = 0.25
GRACE_ON_CANCEL, GRACE_ON_ERROR = 2.0, 30.0  # seconds


def check_concurrency(concurrency: int) -> None:
    if not 1 <= concurrency <= MOST_CONCURRENT:
        raise UserError(f"Calls at a time must be from 1 to {MOST_CONCURRENT}.")


def ask_all(
    items: Iterable[T],
    *,
    ask: Callable[[T], R],
    save: Callable[[T, R], object],
    stop: Callable[[], object] = lambda: None,
    concurrency: int = CONCURRENCY,
    progress: Progress = SILENT,
) -> None:
    """`ask` runs in threads and must not touch the database; `items` and `save` may.

    A call starts only once an earlier reply is saved, so a kill loses at most `concurrency`
    replies. On a cancel, Ctrl-C or an error it calls `stop`, saves the replies that come within
    a short grace, since they are paid for, and then raises.
    """
    check_concurrency(concurrency)
    calls = _Calls(ask, save)
    try:
        for item in items:
            calls.start(item)
            calls.wait_until(concurrency - 1, progress)
        calls.wait_until(0, progress)
    except BaseException as error:
        stop()
        cancelled = isinstance(error, Cancelled | KeyboardInterrupt)
        calls.save_the_rest(GRACE_ON_CANCEL if cancelled else GRACE_ON_ERROR)
        raise


class _Calls:
    def __init__(self, ask: Callable[[Any], Any], save: Callable[[Any, Any], object]) -> None:
        self._ask, self._save = ask, save
        self._arrived: SimpleQueue[tuple[Any, Any, BaseException | None]] = SimpleQueue()
        self._open = 0

    def start(self, item: Any) -> None:
        # Daemons, so that a cancel need not wait for a server that hangs.
        threading.Thread(target=self._call, args=[item], daemon=True).start()
        self._open += 1

    def _call(self, item: Any) -> None:
        try:
            self._arrived.put((item, self._ask(item), None))
        except BaseException as error:
            self._arrived.put((item, None, error))

    def wait_until(self, still_open: int, progress: Progress) -> None:
        while self._open > still_open:
            progress.advance(self._save_next())

    def _save_next(self) -> int:
        try:
            item, reply, error = self._arrived.get(timeout=HEARTBEAT)
        except Empty:
            return 0
        self._open -= 1
        if error is not None:
            raise error
        self._save(item, reply)
        return 1

    def save_the_rest(self, grace: float) -> None:
        until = time.monotonic() + grace
        while self._open and (time.monotonic() < until or not self._arrived.empty()):
            with suppress(Exception):  # the first error is the one that is reported
                self._save_next()
