from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.urls import reverse
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.registry import job
from evaluation.llm.questions import Asking
from review.reviewing.judge.cases import Judging, Plan
from review.reviewing.judge.judging import judge_of, judge_results
from review.reviewing.judge.prompts import find_prompt


def start_judging(
    plans: Sequence[Plan],
    *,
    title: str,
    run_pk: int | None = None,
    dataset_pk: int | None = None,
    by: User | None,
) -> Job:
    work = [
        {
            "asking": asdict(plan.judging.asking),
            "prompt": plan.judging.prompt.number,
            "results": plan.result_pks,
        }
        for plan in plans
    ]
    place = {"run_pk": run_pk, "dataset_pk": dataset_pk}
    since = timezone.now().isoformat()
    return running.start("judge", title=title, by=by, dockets=work, since=since, **place)


@job("judge")
def judge(
    *,
    dockets: list[dict[str, Any]],
    run_pk: int | None,
    dataset_pk: int | None = None,
    since: str,
    by: User | None,
    progress: Progress,
) -> dict[str, str]:
    """A trial, where there is no run. The results were fixed when the cost was shown."""

    lines, query = [], [f"dataset={dataset_pk}"] if dataset_pk else []
    for given in dockets:
        judging = Judging(Asking(**given["asking"]), find_prompt(given["prompt"]), run_pk is None)
        outcome = judge_results(
            judging=judging, result_pks=given["results"], since=since, by=by, progress=progress
        )
        if outcome.is_fruitless:
            raise UserError(
                f"{judging.asking.model} gave no ruling. The first failure: {outcome.first_error}"
            )
        if outcome.failures:
            progress.warn(f"The first failure: {outcome.first_error}")
        judged_by = judge_of(judging)
        lines.append(f"{judged_by}. {outcome}")
        query.append(f"judge={judged_by.pk}")
    trial_url = f"{reverse('judge-trials')}?{'&'.join(query)}"
    url = reverse("run-judge", args=[run_pk]) if run_pk else trial_url
    return {"url": url, "message": "\n".join(lines)}
