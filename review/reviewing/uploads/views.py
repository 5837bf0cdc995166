from django.http import HttpResponse

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.uploads.receiving import receive
from datasets.uploads.views import get_or_post
from evaluation.runs.lookup import run_or_404


@requires(Role.CURATOR)
@get_or_post
def upload_run(request: Request) -> HttpResponse:
    return receive(request, "run")


@requires(Role.CURATOR)
@get_or_post
def upload_decisions(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    settings = {"run": run.pk, "into": run.name, "reviewer": request.user.username}
    return receive(request, "decisions", settings, run=run)
