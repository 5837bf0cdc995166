"""Waiting between attempts. A pause that the server asks for holds for every thread."""

import math
import threading
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


class Stopped(Exception):
    """The job is ending, and this call was given up before it had an answer."""


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, from a header in milliseconds, in seconds or with a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        if math.isfinite(seconds):
            return max(0.0, seconds)
    then = _date(headers.get("retry-after", ""))
    now = _date(headers.get("date", "")) or datetime.now(UTC)  # by its clock: ours may differ
    return max(0.0, (then - now).total_seconds()) if then else None


def _date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._open_at = 0.0

    def hold_all(self, seconds: float) -> None:
        with self._lock:
            self._open_at = max(self._open_at, time.monotonic() + seconds)

    def wait(self, seconds: float = 0.0) -> None:
        until = time.monotonic() + seconds
        while not self._stopped.is_set():
            left = max(until, self._open_at) - time.monotonic()
            if left <= 0:
                return
            self._stopped.wait(left)
        raise Stopped

    def stop(self) -> None:
        self._stopped.set()
