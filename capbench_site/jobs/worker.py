"""The worker process: Huey's consumer, and the sweep that finds forgotten jobs."""

import logging
import os
import sys
import threading
import time
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import set_script_prefix
from redis import RedisError

from capbench_site.core.failures import outage
from capbench_site.jobs.bell import bell, rung
from capbench_site.jobs.running import run_in_worker, sweep

log = logging.getLogger(__name__)

SWEEP_SECONDS = 5


def work(*, threads: int) -> None:
    consumer = bell().huey.create_consumer(
        workers=threads, worker_type="thread", periodic=False, initial_delay=0.05, max_delay=0.25
    )
    for name in ("huey.consumer.Worker", "huey.consumer.Scheduler"):
        logging.getLogger(name).addFilter(_is_news)
    rung.connect(_run_job)
    threading.Thread(target=_sweep_for_ever, daemon=True).start()
    consumer.run()


def _run_job(*, job_pk: int, **_: Any) -> None:
    set_script_prefix(settings.EXPOSURE.path or "/")  # jobs make links, and each thread has its own
    try:
        run_in_worker(job_pk)
    finally:
        connection.close()


def _is_news(record: logging.LogRecord) -> bool:
    """While the queue is away, Huey logs a traceback at every poll. The sweep says it in a line."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, RedisError) or (error and outage(error)))


def _sweep_for_ever() -> None:
    while True:
        try:
            if not bell().huey.pending_count():  # else busy workers would face a pile of repeats
                sweep()
        except Exception as error:
            log.warning("The sweep failed, and will try again: %s", error)
            connection.close()
        time.sleep(SWEEP_SECONDS)


def exit_with_parent() -> None:
    """The parent holds our standard input, so it closes however the parent ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
