"""Waiting between attempts. A pause that the server asks for holds for every thread."""

import math
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz


class Stopped(Exception):
    """The job is ending, and this call was given up before it had an answer."""


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, from a header in milliseconds, in seconds or with a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            if math.isfinite(seconds := float(headers.get(name, "")) * unit):
                return max(0.0, seconds)
    then, now = (parsedate_tz(headers.get(name, "")) for name in ("retry-after", "date"))
    with suppress(ValueError, OverflowError):  # by its own clock, since ours may differ
        return then and max(0.0, mktime_tz(then) - (mktime_tz(now) if now else time.time()))
    return None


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
