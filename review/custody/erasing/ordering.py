"""Ordering an erasure: one transaction hides the thing, tells the trail and queues the work."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run

JOB = "erase"
UNDER_WAY = "\x1ferasing "  # no name that a person gives can hold a control character


@transaction.atomic
def erase_run(*, run: Run, by: User | None) -> Job:
    _check(Run.objects.filter(pk=run.pk), run.dataset_id, by)
    hide_runs([run.pk])
    job = _start(f"run {run.pk}", by, runs=[run.pk], dataset=run.dataset_id, whole=False)
    chain.record(by, "run.erased", run, runs=[run.pk])
    return job


@transaction.atomic
def erase_dataset(*, dataset: Dataset, by: User | None) -> Job:
    """With all its runs."""
    _check(Dataset.objects.filter(pk=dataset.pk), dataset.pk, by)
    runs = sorted(dataset.runs.values_list("pk", flat=True))
    hide_runs(runs)
    hide_dataset(dataset.pk)
    job = _start(f"dataset {dataset.pk}", by, runs=runs, dataset=dataset.pk, whole=True)
    chain.record(by, "dataset.erased", dataset, dataset=dataset.pk, runs=runs)
    return job


def erasable(rows: "QuerySet[Any]") -> "QuerySet[Any]":
    """Unfinished runs and datasets are among them: they hold text too."""
    return rows.exclude(name__startswith=UNDER_WAY)


def hide_runs(run_pks: list[int]) -> None:
    """The name is free at once, and no import or model call can take the run up again."""
    for pk in run_pks:
        Run.objects.filter(pk=pk).update(name=f"{UNDER_WAY}{pk}", scoring=None, origin={})


def hide_dataset(pk: int) -> None:
    Dataset.objects.filter(pk=pk).update(name=f"{UNDER_WAY}{pk}", version=0)


def _check(subject: "QuerySet[Any]", dataset_pk: int, by: User | None) -> None:
    if by is not None and not by.is_administrator:
        raise UserError("Only an administrator may erase.")
    Dataset.objects.select_for_update(no_key=True).filter(pk=dataset_pk).first()
    if not erasable(subject).exists():
        raise UserError("It is being erased already.")


def _start(what: str, by: User | None, **arguments: Any) -> Job:
    return running.start(JOB, title=f"Erasing {what}", by=by, **arguments)
