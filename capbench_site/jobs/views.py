from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.jobs.selectors import jobs_controlled_by, jobs_seen_by


@requires(Role.CURATOR)
@require_safe
def job_list(request: Request) -> HttpResponse:
    jobs = jobs_seen_by(request.user).exclude(title="").select_related("by").order_by("-pk")[:100]
    return render(request, "site/jobs.html", {"jobs": jobs})


@requires(Role.VIEWER)
@require_safe
def job_page(request: Request, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs_seen_by(request.user), pk=pk)
    if job.state == Job.State.DONE and "url" in job.outcome:
        if "message" in job.outcome:
            messages.success(request, job.outcome["message"])
        for warning in job.warnings:
            messages.warning(request, warning)
        url = job.outcome["url"]
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    return render(request, "site/_job.html" if request.htmx else "site/job.html", {"job": job})


@requires(Role.CURATOR)
@require_POST
def cancel_job(request: Request, pk: int) -> HttpResponse:
    running.cancel(get_object_or_404(jobs_controlled_by(request.user), pk=pk))
    return redirect("job", pk)


@requires(Role.CURATOR)
@require_POST
def retry_job(request: Request, pk: int) -> HttpResponse:
    running.retry(get_object_or_404(jobs_controlled_by(request.user), pk=pk))
    return redirect("job", pk)
