from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.progress import Progress
from capbench_site.core.wording import counted
from capbench_site.jobs.registry import job
from datasets.tasks.models import Version
from datasets.versions.jobs import publish_draft
from review.curation.proposals.overtaking import close_overtaken, mark_rollbacks
from review.curation.proposals.selectors import Choice, all_proposals


@job("close_proposals", follow_up=True)
def close_proposals(*, version_pk: int, by: User | None, progress: Progress) -> None:
    if version := Version.objects.filter(pk=version_pk).first():
        close_overtaken(version)
        mark_rollbacks(version)


@job("approve_proposals")
def approve_proposals(
    *, choice: dict[str, Any], last: int, filters: str, by: User | None, progress: Progress
) -> dict[str, str]:
    """Those that came after `last` were not shown, and stay open."""
    from review.curation.proposals.bulk import approve_safe  # it loads the scorer

    shown = Choice(**choice).narrow(all_proposals()).filter(pk__lte=last)
    done = approve_safe(proposals=list(shown), by=by, progress=progress)
    held = f" {len(done.held):,} held back: look at each, then approve it by itself."
    message = f"Approved {counted(len(done.approved), 'proposal')}.{held if done.held else ''}"
    return {"url": _inbox(filters), "message": message}


@job("publish_proposals")
def publish_proposals(*, filters: str = "", **arguments: Any) -> dict[str, Any]:
    """Publishing, which ends back in the inbox, as it was filtered."""
    return {**publish_draft(**arguments), "url": _inbox(filters)}


def _inbox(filters: str) -> str:
    return f"{reverse('inbox')}?{filters}".rstrip("?")
