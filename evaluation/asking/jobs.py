from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from evaluation.asking.calling import Calling
from evaluation.asking.running import asked_runs, check_scoring, continue_run


@job("ask_model")
def ask_model(
    *, run_pk: int, limit: int | None, by: User | None, progress: Progress
) -> dict[str, Any]:

    run = asked_runs().filter(pk=run_pk).first()
    if run is None:
        raise UserError("This run was discarded.")
    if run.scoring_id is None:  # here and not in the request: it may load the encoder
        check_scoring(run)
    how = Calling(run.origin["concurrency"], limit=limit)
    spending = continue_run(run=run, how=how, by=by, progress=progress)
    if spending.all_failed:
        raise UserError(f"Every call to {run.model} failed. The first: {spending.first_error}")
    if run.scoring_id is None:
        message = "The answers so far are below. They are kept when you go on."
        return {"url": reverse("asked-run", args=[run.pk]), "message": message}
    return {"url": run.get_absolute_url(), "message": f"{run.model} was asked, and is scored."}
