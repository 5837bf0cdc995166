"""Asks math-verify whether two expressions are equal, in a process of its own.

The library's time limit is a signal, which only a main thread gets, and which cannot stop one long
multiplication. So this file is also the program of a child that ends itself when time is up.
"""

import atexit
import faulthandler
import json
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import lru_cache

TIME_LIMIT = 5.0  # seconds for one comparison
_READY = "ready\n"
_lock = threading.Lock()
_children: dict[int, "subprocess.Popen[str]"] = {}  # by parent, since a forked worker needs its own


@lru_cache(maxsize=4096)
def equivalent(reference: str, answer: str) -> bool | None:
    """For two texts of LaTeX. None if the comparison ran out of time."""
    with _lock:
        child = _children.get(os.getpid())
        if child is None or child.poll() is not None:
            _stop()
            child = _children[os.getpid()] = _start()
        assert child.stdin
        assert child.stdout
        print(json.dumps([reference, answer, TIME_LIMIT]), file=child.stdin, flush=True)
        if reply := child.stdout.readline():
            return bool(json.loads(reply))
        _stop()
        return None


def _start() -> "subprocess.Popen[str]":
    from ..types import ScoringError

    pipe = subprocess.PIPE
    child = subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    assert child.stdout
    if child.stdout.readline() != _READY:
        child.communicate()
        raise ScoringError("math-verify did not start. Run `pip install math-verify`.")
    return child


@atexit.register
def _stop() -> None:
    if child := _children.pop(os.getpid(), None):
        child.kill()
        with suppress(OSError):
            child.communicate()


def _serve() -> None:
    from math_verify import LatexExtractionConfig, parse, verify

    logging.disable()

    def compare(*texts: str) -> bool:
        sides = [parse(f"${text}$", [LatexExtractionConfig()], parsing_timeout=0) for text in texts]
        return verify(sides[0], sides[1], allow_set_relation_comp=True, timeout_seconds=None)

    compare("x + 1", "1 + x")  # the first use loads much, which must not count against the limit
    print(_READY, end="", flush=True)
    for line in sys.stdin:
        reference, answer, seconds = json.loads(line)
        faulthandler.dump_traceback_later(seconds, exit=True)  # a thread in C: it needs no GIL
        same = compare(*(" ".join(text.split()) for text in (reference, answer)))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(bool(same)), flush=True)


if __name__ == "__main__":
    _serve()
