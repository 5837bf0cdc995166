"""A report as one zip, kept in the database."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.core.scratch import scratch_folder
from capbench_site.files import store
from capbench_site.files.models import FilePiece, StoredFile
from capbench_site.trail import chain
from evaluation.runs.models import Run
from review.reporting.reports.models import PreparedReport
from review.reporting.reports.writing import Written, checksum, write_files

DAMAGED = "The stored report is damaged. `verify` says more; restore it from a backup."


def prepare_report(*, run: Run, by: User | None, progress: Progress = SILENT) -> PreparedReport:
    """The run as it stands now, unsigned."""
    file, written = pack(run, by, progress)
    with keeping(run, file):
        prepared = PreparedReport.objects.create(run=run, file=file)
        record_export(by, run, written.checksums)
    return prepared


@contextmanager
def keeping(run: Run, file: StoredFile) -> Iterator[None]:
    """A transaction in which the run is still there. If it was erased, so is its report."""
    try:
        with transaction.atomic():
            if not Run.ready.select_for_update(no_key=True).filter(pk=run.pk).first():
                raise UserError("That run was erased while its report was being written.")
            yield
    except UserError:
        store.discard(file)
        raise


def record_export(by: User | None, run: Run, checksums: str) -> None:
    """With its checksums on the trail, a report can later be told from a forgery."""
    with transaction.atomic():
        chain.record(by, "run.exported", run, format="report", checksums=checksums)


def pack(
    run: Run, by: User | None, progress: Progress, sign_off: Mapping[str, Any] | None = None
) -> tuple[StoredFile, Written]:
    """The file is temporary until the caller says otherwise."""
    with scratch_folder(Path(tempfile.gettempdir()), 0o700) as folder:
        written = write_files(run, folder, progress, sign_off)
        progress.stage("Packing the report")
        name = f"{run.name}-{'signed' if sign_off else 'report'}.zip"
        return store.store(name=name, content=_zipped(folder), by=by), written


def _zipped(folder: Path) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for path in sorted(folder.iterdir()):
                member = zipfile.ZipInfo(path.name)  # with no time, so that the bytes repeat
                member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, path.stat().st_size
                member.external_attr = 0o644 << 16
                with path.open("rb") as source, archive.open(member, "w") as target:
                    shutil.copyfileobj(source, target, store.PIECE)
        file.seek(0)
        yield from iter(partial(file.read, store.PIECE), b"")


def unpack(file: StoredFile, folder: Path) -> None:
    try:
        with store.on_disk(file) as path:
            if checksum(path) != file.sha256:
                raise UserError(DAMAGED)
            with zipfile.ZipFile(path) as archive:
                archive.extractall(folder)
    except FilePiece.DoesNotExist:
        raise UserError(DAMAGED) from None
