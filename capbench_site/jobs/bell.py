"""Huey tells workers that a job is waiting. A lost ring costs seconds: the sweep rings again."""

import logging
from functools import cache
from typing import Any

from django.conf import settings

log = logging.getLogger(__name__)


@cache
def bell() -> Any:
    from huey import RedisHuey, SqliteHuey

    options = {"immediate": False, "results": False}
    if settings.REDIS_URL:
        huey = RedisHuey("capbench", url=settings.REDIS_URL, **options)
    else:
        huey = SqliteHuey("capbench", filename=str(settings.HOME / "queue.sqlite3"), **options)
    return huey.task(name="run_job")(_run_job)


def _run_job(job_pk: int) -> None:
    from django.db import connection

    from capbench_site.jobs.running import run_in_worker

    try:
        run_in_worker(job_pk)
    finally:
        connection.close()


def ring(job_pk: int) -> None:
    try:
        bell()(job_pk)
    except Exception as error:
        log.warning("The queue did not take job %s, which will be swept up: %s", job_pk, error)
