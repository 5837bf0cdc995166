from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from evaluation.asking.calling import Calling
from evaluation.asking.running import asked_runs, check_scoring, continue_run
from evaluation.llm.runner import CONCURRENCY


@job("ask_model")
def ask_model(
    *, run_pk: int, limit: int | None, then: Sequence[int] = (), by: User | None, progress: Progress
) -> dict[str, Any]:
    """`then` are the other samples of a group."""
    runs = list(asked_runs().filter(pk__in=[run_pk, *then]).order_by("pk"))
    if not runs:
        raise UserError("This run was discarded.")
    how = Calling(runs[0].origin.get("concurrency", CONCURRENCY), limit=limit)
    for run in runs:
        if run.scoring_id is None:  # here and not in the request: it may load the encoder
            check_scoring(run)
        continue_run(run=run, how=how, by=by, progress=progress)
        if (spent := how.budget.spending).all_failed:
            raise UserError(f"Every call to {run.model} failed. The first: {spent.first_error}")
        if run.scoring_id is None:
            message = "The answers so far are below. They are kept when you go on."
            return {"url": reverse("asked-run", args=[run.pk]), "message": message}
    message = f"{runs[0].model} was asked, and is scored."
    made = {"run": runs[0].pk, "runs": [run.pk for run in runs]}
    return {"url": runs[0].get_absolute_url(), "message": message, **made}
