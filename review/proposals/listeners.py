from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from capbench_site.jobs import running
from datasets.versions.models import Version
from datasets.versions.signals import version_published
from review.decisions.models import Decision
from review.decisions.signals import decisions_made
from review.proposals.models import STATES, Proposal


@receiver(decisions_made)
def propose_what_was_found(*, decisions: Sequence[Decision], **_: Any) -> None:
    from review.proposals.from_decisions import follow

    follow(decisions)


@receiver(version_published)
def close_what_it_settles(*, version: Version, **_: Any) -> None:
    waiting = Proposal.objects.filter(STATES["open"], dataset=version.dataset_id)
    if version.revised and waiting.exists():
        running.start("close_proposals", by=version.by, version_pk=version.pk)
