"""Scoring on several cores, for work that has no encoder to keep them busy."""

import gc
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
from .cores import cores
from .scorer import Scorer, chunks
from .types import Case, Score

ROWS_A_PROCESS = 1000  # fewer would not repay starting it
MOST_PROCESSES = 8

_scorer: Scorer  # in each worker


def processes_for(rows: int) -> int:
    return max(1, min(cores(), MOST_PROCESSES, rows // ROWS_A_PROCESS))


def score_in_processes(
    cases: Iterable[Case], config: ScoringConfig, *, processes: int, cache_dir: Path | None = None
) -> Iterator[Score]:
    """As `Scorer.score`. It forks on Linux, so it is for commands, not for threaded servers."""
    for scores in score_lots(chunks(cases), config, processes=processes, cache_dir=cache_dir):
        yield from scores


def score_lots(
    lots: Iterable[list[Case]], config: ScoringConfig, *, processes: int, cache_dir: Path | None
) -> Iterator[list[Score]]:
    """The scores of each lot, in order. A few lots are read ahead."""
    Scorer(config)  # a fault is reported once, and forked workers find everything loaded
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start, (config, cache_dir))
    waiting: deque[Future[list[Score]]] = deque()
    try:
        for lot in lots:
            waiting.append(pool.submit(_score, lot))
            if len(waiting) > processes + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(config: ScoringConfig, cache_dir: Path | None) -> None:
    global _scorer
    _scorer = Scorer(config, cache_dir=cache_dir)
    gc.set_threshold(1_000_000)  # scoring makes next to no cycles
    if hasattr(os, "nice"):
        os.nice(10)  # reviewers on the same machine come first
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(cases: list[Case]) -> list[Score]:
    return list(_scorer.score(cases))
