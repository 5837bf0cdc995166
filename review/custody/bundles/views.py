import re
from shlex import quote

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.downloads import download
from evaluation.runs.lookup import run_or_404
from evaluation.runs.models import Run
from review.custody.bundles.exporting import bundle_of, check_exportable, record_export
from review.ledger.decisions.models import Decision


@requires(Role.ADMINISTRATOR)
@require_safe
def bundle_page(request: Request, pk: int) -> HttpResponse:
    run, refusal = run_or_404(pk), ""
    try:
        check_exportable(run)
    except UserError as error:
        refusal = str(error)
    by_people = Decision.objects.filter(run__dataset=run.dataset_id, by__isnull=False)
    words = {"file": _file_name(run), "dataset": run.dataset.name, "baseline": run.name}
    context = {
        "run": run,
        "refusal": refusal,
        "decided": by_people.values("result").distinct().count(),
        "shell": {name: quote(word) for name, word in words.items()},
    }
    return render(request, "review/bundles/bundle.html", context)


@requires(Role.ADMINISTRATOR)
@require_GET
def download_bundle(request: Request, pk: int) -> StreamingHttpResponse:
    run = run_or_404(pk)
    content = bundle_of(run)
    record_export(run=run, by=request.user)
    return download(content, name=_file_name(run), content_type="application/octet-stream")


def _file_name(run: Run) -> str:
    return re.sub(r"[^\w.+-]+", "_", run.name) + ".bundle"
