from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.locks import held
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from review.reporting.notices import sending
from review.reporting.notices.models import Notice


# A follow-up, so that a command in CI sends its own notices, with no worker.
@job(sending.JOB, follow_up=True)
def send_notice(*, notice_pk: int, by: User | None, progress: Progress) -> dict[str, str]:
    with held(f"notice:{notice_pk}"):
        if notice := Notice.objects.filter(pk=notice_pk, sent_at=None).first():
            sending.send(notice)
    return {"url": reverse("notices"), "message": "The notice was sent."}
