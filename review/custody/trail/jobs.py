from typing import Any

from django.urls import reverse

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from review.custody.trail.wording import describe_trail


@job("verify_trail")
def verify(*, by: User | None, progress: Progress) -> dict[str, Any]:
    from review.reporting.proof.verifying import verify_trail  # it loads NumPy

    found = verify_trail(progress=progress)
    if not found["ok"]:
        raise UserError(describe_trail(found))
    return {**found, "url": reverse("trail"), "message": describe_trail(found)}
