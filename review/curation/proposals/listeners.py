from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from capbench_site.jobs import running
from datasets.tasks.models import Version
from datasets.versions import rollback
from datasets.versions.signals import version_published
from review.curation.proposals.from_decisions import follow
from review.curation.proposals.models import STATES, Proposal
from review.ledger.decisions.models import Decision
from review.ledger.decisions.signals import decisions_made


@receiver(decisions_made)
def propose_what_was_found(*, decisions: Sequence[Decision], **_: Any) -> None:
    follow(decisions)


@receiver(version_published)
def close_what_it_settles(*, version: Version, **_: Any) -> None:
    waiting = Proposal.objects.filter(STATES["open"], dataset=version.dataset_id)
    reverses = version.changes.filter(origin__startswith=rollback.ORIGIN)
    if version.revised and (waiting.exists() or reverses.exists()):
        running.start("close_proposals", by=version.by, version_pk=version.pk)
