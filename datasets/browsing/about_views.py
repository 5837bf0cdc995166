from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.browsing.forms import AboutForm
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import version_of
from datasets.versions.editing import describe_dataset


@requires(Role.VIEWER)
@require_safe
def about_page(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    return _about(request, dataset, AboutForm(dataset))


@requires(Role.CURATOR)
@require_POST
def describe(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    form = AboutForm(dataset, request.POST)
    if not form.is_valid():
        return _about(request, dataset, form)
    percent = form.cleaned_data["tolerance"]
    given = {**form.cleaned_data, "tolerance": float(percent / 100) if percent else None}
    describe_dataset(dataset=dataset, by=request.user, **given)
    messages.success(request, "Saved.")
    return redirect("dataset-about", pk)


def _about(request: Request, dataset: Dataset, form: AboutForm) -> HttpResponse:
    context = {"dataset": dataset, "version": version_of(dataset), "form": form}
    return render(request, "datasets/browsing/about.html", context)
