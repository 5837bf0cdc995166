"""The route that load balancers and monitors ask."""

import logging

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import public
from capbench_site.jobs.models import Job

log = logging.getLogger("capbench_site.health")  # the name that operators filter on


@public
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Without Redis, pages still work and jobs wait, so the server stays in service."""
    try:
        waiting = Job.objects.filter(state=Job.State.QUEUED).count()
    except Error as error:
        log.error("The database does not answer: %s", error)
        return JsonResponse({"status": "down", "database": False}, status=503)
    queue = _queue_answers()
    status = "ok" if queue else "degraded"
    return JsonResponse({"status": status, "database": True, "queue": queue, "waiting": waiting})


def _queue_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    from redis import Redis, RedisError

    try:
        with Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as own:
            return bool(own.ping())
    except (RedisError, ValueError) as error:
        log.warning("Redis does not answer: %s", error)
        return False
