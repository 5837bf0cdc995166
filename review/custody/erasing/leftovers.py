"""Jobs and uploads: they quote files and names, and no foreign key says whose."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from capbench_site.core.bulk import pages_of
from capbench_site.core.locks import held
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from capbench_site.jobs.models import Job
from datasets.tasks.models import Dataset
from datasets.uploads.models import Upload, UploadedFile
from evaluation.runs.models import Run
from review.custody.erasing.ordering import JOB
from review.custody.erasing.purging import purge

STILL_ARRIVING = timedelta(minutes=10)
SCRUBBED = "The details were removed by an erasure."


def end_jobs(run_pks: list[int], dataset_pk: int | None) -> None:
    """Delete the jobs that are about them. One that is running stops at its next step."""
    theirs = [
        job.pk
        for job in _other_jobs()
        if _named(job, "run_pk", "run_pks") & set(run_pks)
        or dataset_pk in _named(job, "dataset_pk")
    ]
    for pk in theirs:
        Job.objects.filter(pk=pk, state__in=Job.OPEN).update(cancel_asked=True)
    for pk in theirs:
        with held(f"job:{pk}"):
            purge(Job.objects.filter(pk=pk))


def scrub_jobs(dataset_pk: int) -> None:
    """Ended jobs lose their words, unless they are plainly about something else."""
    runs = set(Run.objects.values_list("pk", flat=True))
    datasets = set(Dataset.objects.exclude(pk=dataset_pk).values_list("pk", flat=True))
    for job in _other_jobs():
        elsewhere = _named(job, "run_pk", "run_pks") & runs or _named(job, "dataset_pk") & datasets
        if not (elsewhere or job.is_open):
            Job.objects.filter(pk=job.pk, state=job.state).update(
                title=job.title and job.kind.replace("_", " ").capitalize(),
                stage="",
                # Its file is gone, so it cannot run again and needs no names.
                arguments=_blanked(job.arguments) if "file_pk" in job.arguments else job.arguments,
                warnings=[],
                error=job.error and SCRUBBED,
                outcome=_ids(job.outcome),
            )


def discard_uploads() -> None:
    """Any file that is waiting may be a copy. Only those that a job is working on are spared."""
    purge(Upload.objects.exclude(job__state__in=Job.OPEN))
    in_use = set(UploadedFile.objects.values_list("stored", flat=True))
    for job in Job.objects.filter(state__in=Job.OPEN):
        in_use |= _named(job, "file_pk", "file", "uploads")
    arriving = Q(sha256="", size=0, created_at__gt=timezone.now() - STILL_ARRIVING)
    for file in StoredFile.objects.filter(temporary=True).exclude(arriving | Q(pk__in=in_use)):
        store.discard(file)


def _other_jobs() -> Iterator[Job]:
    for jobs in pages_of(Job.objects.exclude(kind=JOB), size=100):
        yield from jobs


def _named(job: Job, *names: str) -> set[int]:
    """The ids that stand under these names, however deep in its arguments."""

    def within(value: Any, wanted: bool) -> Iterator[int]:
        if isinstance(value, dict):
            for name, item in value.items():
                yield from within(item, wanted or name in names)
        elif isinstance(value, list):
            for item in value:
                yield from within(item, wanted)
        elif wanted and isinstance(value, int):
            yield value

    return set(within(job.arguments, False))


def _blanked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _blanked(item) for name, item in value.items()}
    return value if _is_ids(value) else ""


def _ids(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name == "url" or _is_ids(value)}


def _is_ids(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, list) and all(map(_is_ids, value)))
