from typing import Any

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from evaluation.runs.models import Run


@job("prepare_slices")
def prepare_slices(*, run_pk: int, column: str, by: User | None, progress: Progress) -> Any:
    from review.ledger.slices.preparing import prepare  # NumPy is slow to load

    if run := Run.ready.filter(pk=run_pk).first():
        prepare(run, column, progress)
