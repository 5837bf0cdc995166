from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.tasks.models import Version
from datasets.versions.jobs import publish_draft
from review.curation.proposals.overtaking import close_overtaken


@job("close_proposals", follow_up=True)
def close_proposals(*, version_pk: int, by: User | None, progress: Progress) -> None:
    if version := Version.objects.filter(pk=version_pk).first():
        close_overtaken(version)


@job("publish_proposals")
def publish_proposals(*, filters: str = "", **arguments: Any) -> dict[str, Any]:
    """Publishing, which ends back in the inbox, as it was filtered."""
    return {**publish_draft(**arguments), "url": f"{reverse('inbox')}?{filters}".rstrip("?")}
