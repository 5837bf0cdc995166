from django.http import StreamingHttpResponse
from rest_framework import serializers

from capbench_site.accounts.models import Role
from capbench_site.web.downloads import download
from datasets.versions.exporting import record_export, task_rows
from datasets.writing import CONTENT_TYPES, stream_rows
from evaluation.runs.lookup import run_or_404
from review.api.given import Given
from review.api.operations import Call, operation
from review.api.resources.datasets import version_or_404
from review.custody.bundles import exporting as bundles
from review.ledger.exports.exporting import download_run

BYTES = "application/octet-stream"
TABLES = tuple(CONTENT_TYPES.values())


class Formatted(Given):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="jsonl")


@operation(Role.ADMINISTRATOR, takes=Formatted, gives_file=TABLES)
def export_run(call: Call, pk: int) -> StreamingHttpResponse:
    """Download a run's result rows, with every decision."""
    return download_run(run=run_or_404(pk), format=call.given["format"], by=call.user)


@operation(Role.CURATOR, takes=Formatted, gives_file=TABLES)
def export_version(call: Call, pk: int, number: int) -> StreamingHttpResponse:
    """Download a version's tasks.

    They import again with the same fingerprint.
    """
    version, format = version_or_404(pk, number), call.given["format"]
    record_export(version=version, format=format, by=call.user)
    name = f"{version.dataset.name}-v{number}.{format}"
    content = stream_rows(task_rows(version), format)
    return download(content, name=name, content_type=CONTENT_TYPES[format])


@operation(Role.ADMINISTRATOR, gives_file=(BYTES,))
def export_bundle(call: Call, pk: int) -> StreamingHttpResponse:
    """Download a bundle with this run as its baseline, to load in CI."""
    run = run_or_404(pk)
    content = bundles.bundle_of(run)
    bundles.record_export(run=run, by=call.user)
    return download(content, name=f"{run.name}.bundle", content_type=BYTES)
