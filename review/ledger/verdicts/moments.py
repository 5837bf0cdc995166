"""A figure, an export or a report is of one moment, at which no change is half applied."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db.models import Q

from capbench_site.core.errors import UserError
from capbench_site.core.locks import holds
from capbench_site.core.moments import one_moment
from capbench_site.core.progress import SILENT, Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.tasks.models import Version
from evaluation.runs.models import Run

A_REQUEST = 20.0  # seconds that a request waits, so that it answers before a proxy gives up
# Each is queued in the transaction of the change that it carries to the verdicts.
_MOVING = ("apply_version", "adopt_scoring", "refresh_run", "settle_decisions", "settle_again")
# A run is whole where one of these has failed, as it is where it stays on an older version.
_MOVING_WHILE_OPEN = ("catch_up", "erase", "serve_audit")

_inside: ContextVar[bool] = ContextVar("inside_a_moment", default=False)


class Unsettled(UserError):
    """The figures are on their way from one state to the next."""


@contextmanager
def one_moment_of(
    runs: Collection[Run], progress: Progress = SILENT, *, patience: float | None = None
) -> Iterator[Progress]:
    """Finish or await the work on these runs, then read them as they stand, whoever writes.

    The runs are read again in place. Write nothing inside, and report to the progress that it
    gives. After `patience` seconds of waiting for another worker, it raises `Unsettled`.
    """
    if in_a_moment():
        yield progress
        return
    began, retried = time.monotonic(), set[int]()
    while True:
        with one_moment(progress) as watched:
            _read_again(runs)
            if not (jobs := work_on(runs)):
                token = _inside.set(True)
                try:
                    yield watched
                finally:
                    _inside.reset(token)
                return
        if not _push_on(jobs, retried):
            if patience is not None and time.monotonic() - began >= patience:
                raise Unsettled("A change is being applied to the verdicts. Try again shortly.")
            progress.stage("Waiting for a change to reach the verdicts")
            time.sleep(0.1)


def in_a_moment() -> bool:
    """Then a cache must not be written."""
    return _inside.get()


def work_on(runs: Collection[Run]) -> list[Job]:
    """The jobs that have yet to bring these runs' verdicts in line with a change."""
    unfinished = Q(kind__in=(*_MOVING, *_MOVING_WHILE_OPEN), state__in=Job.OPEN)
    jobs = Job.objects.filter(unfinished | Q(kind__in=_MOVING, state=Job.State.FAILED))
    # A job stays open while its thread does its follow-ups, which may read figures.
    others = (job for job in jobs.order_by("pk") if not holds(f"job:{job.pk}"))
    return [job for job in others if _is_about(job, runs)]


def _is_about(job: Job, runs: Collection[Run]) -> bool:
    named, datasets = job.arguments, {run.dataset_id for run in runs}
    if job.kind == "catch_up":
        datasets = {run.dataset_id for run in runs if _lags(run)}
    if "version_pk" in named:
        return Version.objects.filter(pk=named["version_pk"], dataset__in=datasets).exists()
    if "audit_pk" in named:
        return any(run.audit_parts.filter(audit=named["audit_pk"]).exists() for run in runs)
    if "run_pk" in named:
        return any(run.pk == named["run_pk"] for run in runs)
    return named.get("dataset_pk", named.get("dataset")) in datasets


def _lags(run: Run) -> bool:
    return bool(not run.pinned and run.scoring and run.scoring.version.number < run.dataset.version)


def _read_again(runs: Collection[Run]) -> None:
    found = Run.ready.select_related("dataset", "scoring__version").in_bulk([r.pk for r in runs])
    for run in runs:
        if run.pk not in found:
            raise UserError("That run is no longer there: it has been erased.")
        run.__dict__.update(found[run.pk].__dict__)


def _push_on(jobs: list[Job], retried: set[int]) -> bool:
    """Do those that no worker is doing. False where there was none."""
    for job in jobs:
        if job.state == Job.State.FAILED:
            if job.pk in retried:
                raise Unsettled(
                    f"The last change could not be applied to the verdicts. {job.error}"
                )
            retried.add(job.pk)
            running.retry(job)
    return any([running.run(job.pk) for job in jobs])  # noqa: C419 (each must run)
