"""What a team is told of."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models.signals import m2m_changed
from django.dispatch import receiver
from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.locks import held
from capbench_site.core.wording import counted, percent
from capbench_site.jobs.models import Job
from capbench_site.jobs.signals import job_failed
from capbench_site.running.housekeeping import chores_due
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.verdicts.models import Queue, Verdict
from review.reporting.notices.models import Destination, DisputeCount, Event
from review.reporting.notices.sending import JOB, retry_those_due, tell
from review.reporting.runs.summary import summarise
from review.reviewing.audits.signals import audit_finished
from review.reviewing.queue.models import Assignment


@receiver(m2m_changed, sender=Assignment.people.through)
def tell_of_work(*, instance: Any, action: str, pk_set: Collection[int], **_: Any) -> None:
    if action == "post_add" and isinstance(instance, Assignment):
        people = User.objects.filter(pk__in=pk_set).order_by("username")
        run, names = instance.run, ", ".join(people.values_list("username", flat=True))
        path = f"{reverse('review')}?run={run.pk}&mine=yes"
        tell(Event.ASSIGNED, f"Cases of {run.name} are assigned", f"To {names}.", path, runs=[run])


@receiver(audit_finished)
def tell_of_audit(*, audit: Any, runs: list[Run], **_: Any) -> None:
    for run in runs if Destination.objects.exists() else ():
        if audited := summarise(run)["audited"]:
            estimate, low, high = (percent(audited[name]) for name in ("estimate", "low", "high"))
            body = (
                f"{estimate} correct ({low} to {high}), from {counted(audited['judged'], 'task')}."
            )
            title = f"The audit of {run.name} is finished"
            tell(Event.AUDIT, title, body, run.get_absolute_url(), runs=[run])


@receiver(job_failed)
def tell_of_job(*, job: Job, **_: Any) -> None:
    if job.kind != JOB:
        body = f"{job.by.username} started it." if job.by else "CapBench started it."
        tell(
            Event.JOB,
            "A job failed",
            f"{body} Its page says why.",
            reverse("job", args=[job.pk]),
            job=job,
        )


@receiver(chores_due)
def look_round(**_: Any) -> None:
    """Once a minute, so that deciding costs no more, and twenty disputes make one notice."""
    if Destination.objects.exists():
        with held("notices", wait=False) as mine:
            if mine:
                _tell_of_disputes()
                retry_those_due()


def _tell_of_disputes() -> None:
    cases = Verdict.objects.filter(queue=Queue.ESCALATED, run__scoring__isnull=False)
    found = cases.values_list("run__dataset", "task", "answer_key").distinct()
    now = Counter(dataset_pk for dataset_pk, _, _ in found)
    before = Counter(dict(DisputeCount.objects.values_list("dataset", "count")))
    for dataset in Dataset.objects.filter(pk__in=[*(now - before), *(before - now)]):
        with transaction.atomic():
            count = now[dataset.pk]
            DisputeCount.objects.update_or_create(dataset=dataset, defaults={"count": count})
            if count > before[dataset.pk]:
                body = f"{counted(count, 'case waits', 'cases wait')} for a curator."
                path = f"{reverse('review')}?dataset={dataset.pk}&queue=escalated"
                tell(
                    Event.DISPUTE, f"A dispute waits in {dataset.name}", body, path, dataset=dataset
                )
