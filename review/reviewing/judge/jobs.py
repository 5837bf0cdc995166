from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job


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
    from review.reviewing.judge.cases import Docket
    from review.reviewing.judge.judging import judge_of, judge_results
    from review.reviewing.judge.prompts import find_prompt
    from review.reviewing.judge.questions import Asking

    lines, query = [], [f"dataset={dataset_pk}"] if dataset_pk else []
    for given in dockets:
        docket = Docket(Asking(**given["asking"]), find_prompt(given["prompt"]), run_pk is None)
        session = judge_results(
            docket=docket, result_pks=given["results"], since=since, by=by, progress=progress
        )
        judged_by = judge_of(docket)
        lines.append(f"{judged_by}. {session}")
        query.append(f"judge={judged_by.pk}")
    trial_url = f"{reverse('judge-trials')}?{'&'.join(query)}"
    url = reverse("run-judge", args=[run_pk]) if run_pk else trial_url
    return {"url": url, "message": "\n".join(lines)}
