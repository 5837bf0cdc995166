from django.db import transaction
from django.http import Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.trail import chain
from capbench_site.web.downloads import download
from datasets.writing import CONTENT_TYPES, stream_rows
from evaluation.runs.models import Run
from review.ledger.exports.rows import result_rows


@requires(Role.ADMINISTRATOR)
@require_GET
def export_run(request: Request, pk: int, format: str) -> StreamingHttpResponse:
    run = get_object_or_404(Run.ready, pk=pk)
    if format not in CONTENT_TYPES:
        raise Http404
    with transaction.atomic():
        chain.record(request.user, "run.exported", run, format=format)
    content = stream_rows(result_rows(run), format)
    return download(content, name=f"{run.name}.{format}", content_type=CONTENT_TYPES[format])
