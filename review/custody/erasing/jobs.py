from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job


# A follow-up: other runs' verdicts are wrong until it ends, so nobody may cancel it.
@job("erase", follow_up=True)
def erase(
    *, runs: list[int], dataset: int, whole: bool, by: User | None, progress: Progress
) -> dict[str, str]:
    from review.custody.erasing.erasing import carry_out

    carry_out(run_pks=runs, dataset_pk=dataset, whole=whole, by=by, progress=progress)
    what, then = ("dataset", "datasets") if whole else ("run", "runs")
    message = f"The {what} is erased. Backups and files that people downloaded still hold it."
    return {"url": reverse(then), "message": message}
