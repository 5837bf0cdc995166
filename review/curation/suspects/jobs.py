from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset


@job("rank_suspects")
def rank_suspects(*, dataset_pk: int, by: User | None, progress: Progress) -> dict[str, str]:
    from review.curation.suspects.ranking import ranking_of

    ranking_of(Dataset.objects.get(pk=dataset_pk), progress)
    return {"url": reverse("dataset-suspects", args=[dataset_pk])}
