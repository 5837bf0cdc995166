from contextlib import suppress

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset
from review.curation.refitting.adopting import apply_weights


@job("refit")
def refit_weights(*, dataset_pk: int, by: User | None, progress: Progress) -> dict[str, str]:
    from review.curation.refitting.fitting import refit

    refit(dataset=Dataset.objects.get(pk=dataset_pk), by=by, progress=progress)
    return {"url": f"{reverse('dataset-flywheel', args=[dataset_pk])}#scorer"}


@job("offer_refit", follow_up=True)
def offer_refit(*, dataset_pk: int, by: User | None, progress: Progress) -> None:
    from review.curation.refitting.fitting import TooFewDecisions, refit

    with suppress(TooFewDecisions, Dataset.DoesNotExist):
        refit(dataset=Dataset.objects.get(pk=dataset_pk), by=by, progress=progress)


@job("apply_weights", follow_up=True)
def score_with_weights(*, dataset_pk: int, by: User | None, progress: Progress) -> dict[str, str]:
    apply_weights(dataset_pk, by, progress)
    return {
        "url": reverse("dataset-flywheel", args=[dataset_pk]),
        "message": "The runs are scored again. Every decision, and every drawn audit, was kept.",
    }
