from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset
from evaluation.llm.questions import Asking
from review.curation.drafting.kinds import errand_of
from review.curation.errands.running import run_errand


@job("errand")
def errand(
    *,
    dataset_pk: int,
    name: str,
    options: dict[str, Any],
    asking: dict[str, Any],
    keys: list[str],
    by: User | None,
    progress: Progress,
) -> dict[str, str]:
    outcome = run_errand(
        errand=errand_of(name, options),
        dataset=Dataset.objects.get(pk=dataset_pk),
        asking=Asking(**asking),
        keys=keys,
        by=by,
        progress=progress,
    )
    outcome.report(progress, fruitless=outcome.requests == outcome.failures)
    return {"url": reverse("dataset-drafting", args=[dataset_pk]), "message": str(outcome)}
