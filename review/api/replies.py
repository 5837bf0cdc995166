"""Idempotent retries: a request that is sent again with its key is not done again."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from review.api.errors import Conflict
from review.api.models import Reply

KEPT_FOR = timedelta(days=1)


def once(
    act: Callable[[], int | None], *, by: User, key: str, request: str
) -> tuple[int | None, bool]:
    """What `act` returned, and whether that was for an earlier request.

    The key commits with the change, so a failure or a crash leaves it free. Its unique index
    makes a second request that arrives meanwhile wait for the first.
    """
    Reply.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
    with transaction.atomic():
        reply, new = Reply.objects.get_or_create(
            by=by, key=digest(key), defaults={"request": request}
        )
        if reply.request != request:
            raise Conflict("That Idempotency-Key was used for another request.")
        if new:
            reply.number = act()
            reply.save(update_fields=["number"])
    return reply.number, not new
