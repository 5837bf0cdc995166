"""The ranking is imported late, since it loads a stemmer that no other command needs."""

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.core.wording import counted
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset


@job("rank_suspects")
def rank_suspects(*, dataset_pk: int, by: User | None, progress: Progress) -> dict[str, str]:
    from review.curation.suspects.ranking import ranking_of

    ranking_of(Dataset.objects.get(pk=dataset_pk), progress)
    return {"url": reverse("dataset-suspects", args=[dataset_pk])}


@job("gather_proposals")
def gather_proposals(
    *, dataset_pk: int, source: str, by: User | None, progress: Progress
) -> dict[str, str]:
    from review.curation.suspects import gathering

    dataset = Dataset.objects.get(pk=dataset_pk)
    if source == "lint":
        new = gathering.from_lint(dataset=dataset, by=by, progress=progress)
    else:
        new = gathering.from_suspects(dataset=dataset, by=by, progress=progress)
    return {
        "url": f"{reverse('inbox')}?dataset={dataset_pk}",
        "message": f"{counted(new, 'new proposal')} from {source}.",
    }
