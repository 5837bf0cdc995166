from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.tasks.models import Dataset
from datasets.versions.jobs import publish_draft
from datasets.versions.models import Version


@job("close_proposals", follow_up=True)
def close_proposals(*, version_pk: int, by: User | None, progress: Progress) -> None:
    from review.curation.proposals.overtaking import close_overtaken

    if version := Version.objects.filter(pk=version_pk).first():
        close_overtaken(version)


@job("gather_proposals")
def gather_proposals(
    *, dataset_pk: int, source: str, by: User | None, progress: Progress
) -> dict[str, str]:
    from review.curation.proposals import gathering

    dataset = Dataset.objects.get(pk=dataset_pk)
    if source == "lint":
        new = gathering.from_lint(dataset=dataset, by=by, progress=progress)
    else:
        new = gathering.from_suspects(dataset=dataset, by=by, progress=progress)
    return {
        "url": f"{reverse('inbox')}?dataset={dataset_pk}",
        "message": f"{new or 'No'} new proposal{'s' * (new != 1)} from {source}.",
    }


@job("publish_proposals")
def publish_proposals(*, filters: str = "", **arguments: Any) -> dict[str, Any]:
    """Publishing, which ends back in the inbox, as it was filtered."""
    return {**publish_draft(**arguments), "url": f"{reverse('inbox')}?{filters}".rstrip("?")}
