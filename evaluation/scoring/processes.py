"""Scoring on several cores, for work that has no encoder to keep them busy."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

from .config import ScoringConfig
from .scorer import Scorer, chunks
from .types import Case, Score

_scorer: Scorer  # in each worker


def score_in_processes(
    cases: Iterable[Case], config: ScoringConfig, *, processes: int, cache_dir: Path | None = None
) -> Iterator[Score]:
    """As `Scorer.score`. It forks on Linux, so it is for commands, not for threaded servers."""
    Scorer(config)  # a fault is reported once, and forked workers find everything loaded
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (config, cache_dir))
    waiting: deque[Future[list[Score]]] = deque()
    try:
        for chunk in chunks(cases):
            waiting.append(pool.submit(_score, chunk))
            if len(waiting) > processes + 1:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(config: ScoringConfig, cache_dir: Path | None) -> None:
    global _scorer
    _scorer = Scorer(config, cache_dir=cache_dir)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(cases: list[Case]) -> list[Score]:
    return list(_scorer.score(cases))
