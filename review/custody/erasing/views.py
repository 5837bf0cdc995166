from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.canonical import digest
from capbench_site.jobs.models import Job
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.custody.erasing import ordering
from review.custody.erasing.extent import extent_of, reach_of
from review.custody.erasing.forms import Confirmation

page_with_form = require_http_methods(["GET", "HEAD", "POST"])


@requires(Role.ADMINISTRATOR)
@page_with_form
def erase_run(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(ordering.erasable(Run.objects.all()), pk=pk)
    return _confirmed(request, run, lambda: ordering.erase_run(run=run, by=request.user))


@requires(Role.ADMINISTRATOR)
@page_with_form
def erase_dataset(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(ordering.erasable(Dataset.objects.all()), pk=pk)
    return _confirmed(
        request, found, lambda: ordering.erase_dataset(dataset=found, by=request.user)
    )


def _confirmed(request: Request, subject: Run | Dataset, erase: Callable[[], Job]) -> HttpResponse:
    extent, reach = extent_of(subject), reach_of(subject) if isinstance(subject, Run) else {}
    posted = request.POST if request.method == "POST" else None
    form = Confirmation(posted, name=subject.name, stamp=digest([extent, reach]))
    if form.is_valid():
        return redirect("job", erase().pk)
    kind = "run" if isinstance(subject, Run) else "dataset"
    context = {"subject": subject, "kind": kind, "extent": extent, "form": form, **reach}
    return render(
        request, "review/erasing/confirm.html", context, status=400 if form.errors else 200
    )
