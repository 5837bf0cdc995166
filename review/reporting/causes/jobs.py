from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run


@job("group_failures")
def group_failures(*, run_pk: int, by: User | None, progress: Progress) -> dict[str, str]:
    from review.reporting.causes.grouping import grouping_of  # it loads NumPy

    if run := Run.ready.filter(pk=run_pk).first():
        grouping_of(run, progress)
    return {"url": reverse("run-causes", args=[run_pk])}
