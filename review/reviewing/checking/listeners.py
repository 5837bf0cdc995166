from typing import Any

from django.dispatch import receiver

from capbench_site.jobs import running
from review.curation.refitting.labels import free_text
from review.reviewing.audits.models import Audit
from review.reviewing.audits.signals import audit_finished


@receiver(audit_finished)
def offer_a_refit(*, audit: Audit, **_: Any) -> None:
    if free_text(audit.dataset).exists():
        title = f"Fitting the scorer to the audit of {audit.dataset.name}"
        running.start("offer_refit", title=title, dataset_pk=audit.dataset_id)
