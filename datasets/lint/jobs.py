from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.lint.reports import report_of
from datasets.tasks.models import Dataset


@job("lint")
def lint_dataset(*, dataset_pk: int, by: User | None, progress: Progress) -> None:
    if dataset := Dataset.published.filter(pk=dataset_pk).first():
        report_of(dataset, progress)
