from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from capbench_site.jobs import running
from capbench_site.jobs.models import Job

RETRY_AFTER = timedelta(minutes=1)


def job_about(kind: str, **subject: Any) -> Job:
    """The job that fills a cache. A page that polls must not start another."""
    just_failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - RETRY_AFTER)
    jobs = Job.objects.filter(Q(state__in=Job.OPEN) | just_failed, kind=kind)
    known = jobs.filter(**{f"arguments__{name}": pk for name, pk in subject.items()}).first()
    return known or running.start(kind, **subject)
