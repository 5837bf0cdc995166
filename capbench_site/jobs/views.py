from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.jobs import running
from capbench_site.jobs.models import Job


def _job(request: Request, pk: int) -> Job:
    """Curators see every job; others, their own."""
    jobs = Job.objects.all() if request.user.is_curator else Job.objects.filter(by=request.user)
    return get_object_or_404(jobs, pk=pk)


@requires(Role.CURATOR)
@require_safe
def job_list(request: Request) -> HttpResponse:
    jobs = Job.objects.exclude(title="").select_related("by").order_by("-pk")[:100]
    return render(request, "site/jobs.html", {"jobs": jobs})


@requires(Role.VIEWER)
@require_safe
def job_page(request: Request, pk: int) -> HttpResponse:
    job = _job(request, pk)
    if job.state == Job.State.DONE and "url" in job.outcome:
        if "message" in job.outcome:
            messages.success(request, job.outcome["message"])
        for warning in job.warnings:
            messages.warning(request, warning)
        url = job.outcome["url"]
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    return render(request, "site/_job.html" if request.htmx else "site/job.html", {"job": job})


def _controlled_job(request: Request, pk: int) -> Job:
    mine = Job.objects.filter(by=request.user) | Job.objects.filter(by=None)
    return get_object_or_404(Job if request.user.is_administrator else mine, pk=pk)


@requires(Role.CURATOR)
@require_POST
def cancel_job(request: Request, pk: int) -> HttpResponse:
    running.cancel(_controlled_job(request, pk))
    return redirect("job", pk)


@requires(Role.CURATOR)
@require_POST
def retry_job(request: Request, pk: int) -> HttpResponse:
    running.retry(_controlled_job(request, pk))
    return redirect("job", pk)
