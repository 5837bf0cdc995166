from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.tasks.models import Dataset
from datasets.tasks.state import plain_spacing
from evaluation.runs.models import Run
from review.custody.erasing import ordering
from review.custody.erasing.extent import extent_of, reach_of

page_with_form = require_http_methods(["GET", "HEAD", "POST"])


@requires(Role.ADMINISTRATOR)
@page_with_form
def erase_run(request: Request, pk: int) -> HttpResponse:
    run = get_object_or_404(ordering.erasable(Run.objects.all()), pk=pk)
    if _confirmed(request, run.name):
        return redirect("job", ordering.erase_run(run=run, by=request.user).pk)
    return _ask(request, run, kind="run", **reach_of(run))


@requires(Role.ADMINISTRATOR)
@page_with_form
def erase_dataset(request: Request, pk: int) -> HttpResponse:
    dataset = get_object_or_404(ordering.erasable(Dataset.objects.all()), pk=pk)
    if _confirmed(request, dataset.name):
        return redirect("job", ordering.erase_dataset(dataset=dataset, by=request.user).pk)
    return _ask(request, dataset, kind="dataset")


def _confirmed(request: Request, name: str) -> bool:
    return plain_spacing(request.POST.get("name", "")) == plain_spacing(name)


def _ask(request: Request, subject: Run | Dataset, **context: object) -> HttpResponse:
    mistyped = request.method == "POST"
    context |= {"subject": subject, "extent": extent_of(subject), "mistyped": mistyped}
    return render(request, "review/erasing/confirm.html", context, status=400 if mistyped else 200)
