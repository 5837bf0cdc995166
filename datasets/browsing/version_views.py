from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.downloads import download
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.sheets.writing import sheet_of
from datasets.versions.diffs import VersionDiff
from datasets.versions.exporting import record_export, task_rows
from datasets.versions.jobs import start_rolling_back
from datasets.versions.models import Change
from datasets.writing import CONTENT_TYPES, stream_rows


@requires(Role.VIEWER)
@require_safe
def version_list(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    versions = dataset.versions.select_related("by").order_by("-number")
    context = {"dataset": dataset, "page": page_of(request, versions, total=dataset.version)}
    return render(request, "datasets/versions/versions.html", context)


@requires(Role.VIEWER)
@require_safe
def version_diff(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    try:
        other = int(request.GET.get("to") or dataset.version)
        one = int(request.GET.get("from") or max(other - 1, 1))
    except ValueError:
        raise UserError("A version is named by its number.") from None
    diff = VersionDiff(dataset, one, other)
    page = page_of(request, diff, total=len(diff))
    changes = Change.objects.filter(
        task__in=[entry.task_pk for entry in page.rows],
        version__number__range=(min(one, other) + 1, max(one, other)),
    )
    made = list(changes.select_related("by").order_by("pk"))
    context = {
        "dataset": dataset,
        "comparison": diff,
        "page": page,
        "entries": [(e, [c for c in made if c.task_id == e.task_pk]) for e in page.rows],
    }
    return render(request, "datasets/versions/diff.html", context)


@requires(Role.CURATOR)
@require_GET
def export_version(request: Request, pk: int, number: int, format: str) -> StreamingHttpResponse:
    dataset = dataset_or_404(pk)
    version = get_object_or_404(dataset.versions, number=number)
    if format == "sheet":
        content, ending, kind = sheet_of(version), "-to-edit.xlsx", "xlsx"
    elif format in CONTENT_TYPES:
        content, ending, kind = stream_rows(task_rows(version), format), f".{format}", format
    else:
        raise Http404
    record_export(version=version, format=format, by=request.user)
    name = f"{dataset.name}-v{number}{ending}"
    return download(content, name=name, content_type=CONTENT_TYPES[kind])


@requires(Role.CURATOR)
@require_POST
def roll_back(request: Request, pk: int, number: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    get_object_or_404(dataset.versions, number=number, number__gt=1)
    return redirect("job", start_rolling_back(dataset=dataset, number=number, by=request.user).pk)
