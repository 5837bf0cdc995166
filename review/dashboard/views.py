from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from review.runs.lookup import run_or_404
from review.runs.summary import summarise


@requires(Role.VIEWER)
@require_safe
def run_page(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    return render(request, "review/dashboard/run.html", {"run": run, "summary": summarise(run)})
