"""Queueing notices, and sending them until they get through."""

import logging
import re
import threading
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.access.models import Restriction
from evaluation.runs.models import Run
from review.reporting.notices.destinations import address_of
from review.reporting.notices.models import Destination, Event, Notice

JOB = "send_notice"
ATTEMPTS, PAUSE = 3, 1.0  # in one round, which a command waits for
LATER = [timedelta(minutes=n) for n in (2, 10, 60, 360)]  # the rounds after that
KEPT_FOR = timedelta(days=30)

_one_at_a_time = threading.Lock()  # Apprise says what went wrong only in its log


@transaction.atomic
def tell(
    event: Event, title: str, body: str, path: str, *, runs: Sequence[Run] = (), **about: Any
) -> None:
    """`about` may be a `dataset` or a `job`. The words quote no answer, note or error."""
    if runs:
        about |= {"dataset": runs[0].dataset, "run": runs[0], "other_run": runs[-1]}
    about |= {"event": event, "title": title, "body": body, "path": path}
    for destination in Destination.objects.all():
        if event in destination.events:
            queue(Notice.objects.create(destination=destination, **about))


def tell_of_gate(gate: dict[str, Any] | None, *runs: Run) -> None:
    """For a floor on one run, or for a baseline and a candidate. A pass says nothing."""
    if gate and gate["status"]:
        title = f"The gate failed for {runs[-1].name}"
        tell(Event.GATE, title, gate["reason"], runs[-1].get_absolute_url(), runs=runs)


def try_destination(destination: Destination) -> Job:
    words = {"title": "A test from CapBench", "body": f"Notices for {destination} arrive here."}
    return queue(Notice.objects.create(destination=destination, path=reverse("notices"), **words))


def queue(notice: Notice) -> Job:
    title = f"Sending a notice to {notice.destination}"
    return running.start(JOB, title=title, notice_pk=notice.pk)


def send(notice: Notice) -> None:
    from tenacity import Retrying, retry_if_result, stop_after_attempt, wait_exponential

    error = Retrying(
        retry=retry_if_result(bool),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(PAUSE),
        retry_error_callback=lambda state: state.outcome and state.outcome.result(),
    )(_attempt, notice)
    now, stored = timezone.now(), Notice.objects.filter(pk=notice.pk)
    if not error:
        stored.update(sent_at=now, retry_at=None, error="")
        return
    retry_at = now + LATER[notice.rounds] if notice.rounds < len(LATER) else None
    stored.update(error=error, rounds=notice.rounds + 1, retry_at=retry_at)
    raise UserError(error)


def _words(notice: Notice) -> list[str]:
    """Anyone may read a channel, so nothing of a restricted dataset goes there but the link."""
    restricted = Restriction._base_manager
    if notice.dataset_id and restricted.filter(pk=notice.dataset_id).exists():
        return [Event(notice.event).label]
    named = notice.job.title if notice.job and not restricted.exists() else ""
    return [notice.title, named, notice.body]


def _attempt(notice: Notice) -> str:
    """What went wrong, in our own words: Apprise's may quote the address."""
    import apprise

    logging.getLogger("apprise").propagate = False
    variable, services = notice.destination.variable, apprise.Apprise()
    if not (address := address_of(notice.destination)):
        return f"{variable} is not set. Put it in the environment or in .env."
    link = (settings.EXPOSURE.url or "http://127.0.0.1:8000") + notice.path
    title, *lines = _words(notice)
    body = "\n".join([*filter(None, lines), link])
    with _one_at_a_time, apprise.LogCapture(level=logging.WARNING) as log:
        if not services.add(address):
            return f"{variable} holds no address that Apprise knows."
        if services.notify(body, title, body_format=apprise.NotifyFormat.TEXT):
            return ""
        status = re.search(r"error=(\d{3})\b", log.getvalue())
    return (
        f"The service answered HTTP {status[1]}."
        if status
        else "The service cannot be reached, or refused the sign-in."
    )


@transaction.atomic
def retry_those_due() -> None:
    now = timezone.now()
    for notice in Notice.objects.filter(retry_at__lte=now).select_related("destination"):
        if Notice.objects.filter(pk=notice.pk, retry_at__lte=now).update(retry_at=None):
            queue(notice)
    Notice.objects.filter(at__lt=now - KEPT_FOR).delete()
