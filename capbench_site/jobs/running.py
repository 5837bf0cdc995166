"""Starting and running jobs. Whoever holds a job's lock is running it; nobody else does."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict
from typing import Any

from django.db import Error, connection, transaction
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.discovery import connect_now
from capbench_site.core.errors import UserError
from capbench_site.core.failures import explain, outage
from capbench_site.core.locks import held
from capbench_site.core.progress import Cancelled, Progress
from capbench_site.core.sight import EVERYTHING, Sight, current_sight, seeing
from capbench_site.jobs.bell import ring
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import KINDS, kind_of
from capbench_site.jobs.signals import job_failed

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 5  # a job that keeps killing its worker must not do so for ever

_follow_ups: ContextVar[list[int] | None] = ContextVar("follow_ups", default=None)
_in_worker: ContextVar[bool] = ContextVar("in_worker", default=False)


def start(kind: str, /, *, title: str = "", by: User | None = None, **arguments: Any) -> Job:
    """Queue a job. Inside a transaction, it exists only if that commits."""
    sight = current_sight()
    seen = {"sight": asdict(sight), "dataset": sight.about or arguments.get("dataset_pk")}
    job = Job.objects.create(kind=kind, title=title, by=by, arguments=arguments, **seen)
    waiting = _follow_ups.get()
    if kind_of(kind).follow_up and waiting is not None:
        waiting.append(job.pk)
    else:
        transaction.on_commit(lambda: ring(job.pk))
    return job


@contextmanager
def with_follow_ups(progress: Progress) -> Iterator[None]:
    """On the way out, run the follow-ups that were started inside."""
    waiting: list[int] = []
    token = _follow_ups.set(waiting)
    try:
        yield
    finally:
        _follow_ups.reset(token)
    _finish(waiting, progress)


def finish_left_over(progress: Progress) -> None:
    if not Job.objects.filter(state__in=Job.OPEN).exists():
        return
    connect_now()
    kinds = [name for name, kind in KINDS.items() if kind.follow_up]
    left = Job.objects.filter(state__in=Job.OPEN, kind__in=kinds).order_by("pk")
    try:
        _finish(list(left.values_list("pk", flat=True)), progress)
    except Exception as error:  # a full disk must not stop people from reading
        if (reason := outage(error)) is None:
            raise
        progress.warn(f"Figures may lag behind the last change. {reason}")


def _finish(job_pks: list[int], progress: Progress) -> None:
    for job_pk in job_pks:
        job = run(job_pk, wait=True)
        if job and job.error:
            progress.warn(f"{job.title or job.kind} failed: {job.error}")


def in_worker() -> bool:
    return _in_worker.get()


def run_in_worker(job_pk: int) -> None:
    token = _in_worker.set(True)
    try:
        run(job_pk)
    except Exception as error:
        if (reason := outage(error)) is None:
            raise
        log.warning("Job %s is interrupted, and will be swept up. %s", job_pk, reason)
    finally:
        _in_worker.reset(token)


def run(job_pk: int, *, wait: bool = False) -> Job | None:
    with held(f"job:{job_pk}", wait=wait) as mine:
        job = Job.objects.filter(pk=job_pk).first() if mine else None
        if job is None or not job.is_open:
            return job
        job.state, job.attempts = Job.State.RUNNING, job.attempts + 1
        still_open = Job.objects.filter(pk=job.pk, state__in=Job.OPEN)
        if not still_open.update(state=job.state, attempts=job.attempts):
            return None  # withdrawn meanwhile
        log.info("Job %s (%s) started, attempt %s", job.pk, job.kind, job.attempts)
        began = time.monotonic()
        _attempt(job)
        # Never its title or its error, which may quote data that is later erased.
        level = logging.WARNING if job.error and in_worker() else logging.INFO
        seconds = time.monotonic() - began
        log.log(level, "Job %s (%s) %s after %.1f s", job.pk, job.kind, job.state, seconds)
        Job.objects.filter(pk=job.pk).update(
            state=job.state, outcome=job.outcome, error=job.error, finished_at=timezone.now()
        )
        if job.state == Job.State.FAILED:
            job_failed.send(Job, job=job)
        return job


def _attempt(job: Job) -> None:
    progress, session = JobProgress(job), connection.connection
    try:
        if job.cancel_asked:
            raise Cancelled
        if job.attempts > MOST_ATTEMPTS:
            raise UserError(f"Its worker stopped {MOST_ATTEMPTS} times while doing it.")
        sight = EVERYTHING if kind_of(job.kind).follow_up else Sight.from_json(job.sight)
        with seeing(sight), with_follow_ups(progress):
            outcome = kind_of(job.kind).handler(by=job.by, progress=progress, **job.arguments)
        job.state, job.outcome = Job.State.DONE, outcome or {}
    except Cancelled:
        job.state = Job.State.CANCELLED
    except Exception as error:
        if outage(error) and (kind_of(job.kind).follow_up or _lock_is_lost(session)):
            # It stays open, so that it goes on when the disk or the database is back.
            with suppress(Error):
                Job.objects.filter(pk=job.pk).update(attempts=job.attempts - 1)
            raise
        reason = explain(error)
        if reason is None:
            log.exception("Job %s (%s) failed", job.pk, job.kind)
        job.state, job.error = (
            Job.State.FAILED,
            reason or "An error that the worker's log explains.",
        )


def _lock_is_lost(session: Any) -> bool:
    """PostgreSQL's locks end with the session, so another worker may be running the job by now."""
    return connection.vendor == "postgresql" and session.closed


def cancel(job: Job) -> None:
    if kind_of(job.kind).follow_up:
        raise UserError("This job keeps the figures consistent, so it cannot be cancelled.")
    Job.objects.filter(pk=job.pk, state__in=Job.OPEN).update(cancel_asked=True)
    Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(state=Job.State.CANCELLED)


def retry(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if stopped.update(state=Job.State.QUEUED, attempts=0, cancel_asked=False, error=""):
        ring(job.pk)


def sweep() -> None:
    """Ring again for each open job that nobody is running."""
    for job_pk in list(Job.objects.filter(state__in=Job.OPEN).values_list("pk", flat=True)):
        with held(f"job:{job_pk}", wait=False) as idle:
            pass
        if idle:
            ring(job_pk)


class JobProgress(Progress):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._shown = 0.0

    def show(self, *, new_stage: bool) -> None:
        if not new_stage and time.monotonic() - self._shown < 0.5:
            return
        self._shown = time.monotonic()
        wanted = Job.objects.filter(pk=self._job.pk, cancel_asked=False)
        if not wanted.update(stage=self.label, done=self.done, total=self.total):
            raise Cancelled

    def warn(self, message: str) -> None:
        if message not in self._job.warnings:
            self._job.warnings.append(message)
            Job.objects.filter(pk=self._job.pk).update(warnings=self._job.warnings)
