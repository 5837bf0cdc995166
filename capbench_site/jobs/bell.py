"""Huey tells workers that a job is waiting. A lost ring costs seconds: the sweep rings again."""

import logging
from functools import cache
from typing import Any

from django.conf import settings
from django.dispatch import Signal

from capbench_site.core.errors import UserError

log = logging.getLogger(__name__)

rung = Signal()  # job_pk; sent in a worker's thread


@cache
def bell() -> Any:
    from huey import RedisHuey, SqliteHuey

    options = {"immediate": False, "results": False}
    if settings.REDIS_URL:
        huey = RedisHuey("capbench", connection_pool=_redis(settings.REDIS_URL), **options)
    else:
        huey = SqliteHuey("capbench", filename=str(settings.HOME / "queue.sqlite3"), **options)
    return huey.task(name="run_job")(lambda job_pk: rung.send(None, job_pk=job_pk))


def _redis(url: str) -> Any:
    from redis import ConnectionPool

    try:
        # With no limits, a Redis that has gone silent would hang the pages that ring.
        return ConnectionPool.from_url(url, socket_connect_timeout=2, socket_timeout=5)
    except ValueError:  # its words may quote the password
        raise UserError("REDIS_URL must look like redis://HOST:PORT/0.") from None


def ring(job_pk: int) -> None:
    try:
        bell()(job_pk)
    except Exception as error:
        log.warning("The queue did not take job %s, which will be swept up: %s", job_pk, error)
