from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.tasks.models import Dataset

RETRY_AFTER = timedelta(minutes=1)


def job_for(kind: str, dataset: Dataset) -> Job:
    """The job that fills one of the dataset's caches. A page that polls must not start another."""
    just_failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - RETRY_AFTER)
    jobs = Job.objects.filter(Q(state__in=Job.OPEN) | just_failed, kind=kind)
    known = jobs.filter(arguments__dataset_pk=dataset.pk).first()
    return known or running.start(kind, dataset_pk=dataset.pk)
