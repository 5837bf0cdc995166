"""The page that takes the files."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from capbench_site.accounts.access import Request
from capbench_site.core.wording import counted
from datasets.uploads import flow
from datasets.uploads.forms import chosen_dataset
from datasets.uploads.kinds import KINDS, Kind

MOST_MEGABYTES = 1000
MOST_BYTES = MOST_MEGABYTES << 20


def receive(
    request: Request, kind_name: str, settings: Mapping[str, Any] | None = None, **context: Any
) -> HttpResponse:
    kind, dataset = KINDS[kind_name], chosen_dataset(request.GET)
    files = request.FILES.getlist("files")
    error = ""
    if len(files) > kind.most_files or sum(file.size or 0 for file in files) > MOST_BYTES:
        error = _refusal(kind)
    elif files:
        upload = flow.begin_upload(
            kind=kind,
            files=[(file.name or "upload", file.chunks()) for file in files],
            settings={**({"dataset": str(dataset.pk)} if dataset else {}), **(settings or {})},
            by=request.user,
        )
        return redirect(upload)
    elif request.method == "POST":
        error = "Choose a file first."
    context |= {
        "kind": kind,
        "dataset": dataset,
        "error": error,
        "most_bytes": MOST_BYTES,
        "most_megabytes": MOST_MEGABYTES,
        "refusal": _refusal(kind),
    }
    return render(request, "datasets/uploads/choose.html", context, status=400 if error else 200)


def _refusal(kind: Kind) -> str:
    return (
        f"An upload takes up to {counted(kind.most_files, 'file')} and {MOST_MEGABYTES:,} MB. "
        "Compress it with gzip, split it, or import it by command."
    )
