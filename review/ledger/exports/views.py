from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.writing import CONTENT_TYPES
from evaluation.runs.models import Run
from review.ledger.exports.exporting import download_run


@requires(Role.ADMINISTRATOR)
@require_GET
def export_run(request: Request, pk: int, format: str) -> StreamingHttpResponse:
    run = get_object_or_404(Run.ready, pk=pk)
    if format not in CONTENT_TYPES:
        raise Http404
    return download_run(run=run, format=format, by=request.user)
