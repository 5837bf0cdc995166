from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run


@job("index_metric")
def index_metric(*, run_pk: int, metric: str, by: User | None, progress: Progress) -> None:
    from review.reporting.results.metric_index import (
        index,
    )  # it brings NumPy, which is slow to load

    if run := Run.ready.filter(pk=run_pk).first():
        index(run, metric, progress)
