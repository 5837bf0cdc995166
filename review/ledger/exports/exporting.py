"""Writing a run out: whole and of one moment, or not at all."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from wsgiref.util import FileWrapper

from django.db import transaction
from django.http import StreamingHttpResponse

from capbench_site.accounts.models import User
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail import chain
from capbench_site.web.downloads import download
from datasets.writing import CONTENT_TYPES, format_of, stream_rows, write_rows
from evaluation.runs.models import Run
from review.ledger.exports.rows import Row, result_rows
from review.ledger.exports.sheets import in_columns, with_aspects
from review.ledger.marks.standing import MarkReader
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of

_CHUNK_BYTES = 256 * 1024


def write_run(*, run: Run, path: Path, progress: Progress = SILENT) -> int:
    format = format_of(path)
    with one_moment_of([run], progress):
        count = write_rows(path, _rows(run, format))
    _record(run, format, None)
    return count


def download_run(*, run: Run, format: str, by: User) -> StreamingHttpResponse:
    """Made before it is sent, so a fault is an error page, and its length shows a lost connection.

    A slow reader then holds no snapshot open either, which would keep erased text on disk.
    """
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        with one_moment_of([run], patience=A_REQUEST):
            file.writelines(stream_rows(_rows(run, format), format))
        _record(run, format, by)
    except BaseException:
        file.close()
        raise
    size = file.tell()
    file.seek(0)
    response = download(
        FileWrapper(file, _CHUNK_BYTES),
        name=f"{run.name}.{format}",
        content_type=CONTENT_TYPES[format],
    )
    response["Content-Length"] = size
    return response


def _rows(run: Run, format: str) -> Iterator[Row]:
    rows = result_rows(run)
    if format in ("csv", "tsv", "xlsx") and (reader := MarkReader(run.dataset_id)).card.aspects:
        rows = (with_aspects(row, reader) for row in rows)
    return map(in_columns, rows) if format == "xlsx" else rows


@transaction.atomic
def _record(run: Run, format: str, by: User | None) -> None:
    chain.record(by, "run.exported", run, format=format)
