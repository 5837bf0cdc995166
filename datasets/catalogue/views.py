from typing import Any

from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.files import store
from capbench_site.jobs import running
from datasets.catalogue.benchmarks import BENCHMARKS, CURATED, ROUTED_ELSEWHERE, SOURCES
from datasets.tasks.models import Dataset, Version


class ImportForm(forms.Form):
    dataset = forms.ChoiceField(choices={b.dataset: b.dataset for b in BENCHMARKS.values()})


def _last_manifest() -> dict[str, Any] | None:
    built = Version.objects.filter(dataset__name=CURATED, origin__has_key="manifest")
    version = built.order_by("number").last()
    return version.origin["manifest"] if version else None


@requires(Role.VIEWER)
@require_safe
def catalogue(request: Request) -> HttpResponse:
    names = [benchmark.dataset for benchmark in BENCHMARKS.values()]
    datasets = {dataset.name: dataset for dataset in Dataset.published.filter(name__in=names)}
    built = _last_manifest() or {}
    counts = built.get("source_counts", {})
    context = {
        "name": CURATED,
        "curated": datasets.get(CURATED),
        "manifest": built,
        "categories": sorted(built.get("category_counts", {}).items()),
        "sources": [(source, counts.get(source.key)) for source in SOURCES],
        "others": [(other, datasets.get(other.dataset)) for other in ROUTED_ELSEWHERE],
    }
    return render(request, "datasets/catalogue/catalogue.html", context)


@requires(Role.VIEWER)
@require_safe
def manifest(request: Request) -> HttpResponse:
    if (built := _last_manifest()) is None:
        raise Http404
    return JsonResponse(built, json_dumps_params={"indent": 2})


@requires(Role.CURATOR)
@require_POST
def import_benchmarks(request: Request) -> HttpResponse:
    form = ImportForm(request.POST)
    form.is_valid()
    dataset = form.cleaned_data.get("dataset")
    uploads = {}
    for key in (key for key, benchmark in BENCHMARKS.items() if benchmark.dataset == dataset):
        stored = [
            store.store(name=file.name or key, content=file.chunks(), by=request.user)
            for file in request.FILES.getlist(key)
        ]
        if stored or "download" in form.data:
            uploads[key] = [file.pk for file in stored]
    if not uploads:
        raise UserError("Choose the benchmark's files, or have them downloaded.")
    title = f"Importing {dataset}"
    job = running.start("import_benchmarks", title=title, by=request.user, uploads=uploads)
    return redirect("job", job.pk)
