from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.tasks.models import Dataset


def job_for(kind: str, dataset: Dataset) -> Job:
    """The job that fills a cache for this version. A page that polls must not start another."""
    jobs = Job.objects.filter(kind=kind, state__in=Job.OPEN, arguments__dataset_pk=dataset.pk)
    return jobs.first() or running.start(kind, dataset_pk=dataset.pk)
