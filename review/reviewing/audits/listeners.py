"""Noticing that an audit may have finished. A job then looks, off the reviewer's path."""

from collections.abc import Sequence
from typing import Any

from django.db.models import CharField, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Concat
from django.dispatch import receiver

from capbench_site.jobs import running
from datasets.tasks.models import Version
from datasets.versions.signals import version_published
from review.ledger.decisions.models import Decision
from review.ledger.decisions.signals import decisions_made
from review.ledger.verdicts.models import BlindCase
from review.reviewing.audits.models import Audit


@receiver(decisions_made)
def notice_the_last_decision(*, decisions: Sequence[Decision], **_: Any) -> None:
    if any(d.blind or d.supersedes_id or d.kind == Decision.Kind.RESOLUTION for d in decisions):
        waiting = _cases().filter(result__verdict__blind=True)
        audits = Audit.objects.filter(dataset=decisions[0].run.dataset_id, announced=False)
        for pk in audits.filter(Exists(_cases()), ~Exists(waiting)).values_list("pk", flat=True):
            running.start("announce_audit", audit_pk=pk)


@receiver(version_published)
def notice_exclusions(*, version: Version, **_: Any) -> None:
    audits = Audit.objects.filter(dataset=version.dataset_id, announced=False)
    if version.revised:
        for pk in audits.filter(Exists(_cases())).values_list("pk", flat=True):
            running.start("announce_audit", audit_pk=pk, after_a_publish=True)


def _cases() -> QuerySet[BlindCase]:
    holder = Concat(Value("audit:"), OuterRef("pk"), output_field=CharField())
    return BlindCase.objects.filter(holder=holder)
