"""An upload's life: stored, previewed as often as its options change, imported, thrown away."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.files import store
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from datasets.reading import InputError, read_options
from datasets.uploads.kinds import KINDS, File, Kind
from datasets.uploads.models import Upload, UploadedFile
from datasets.uploads.previews import problem_rows, refusal

READ_AT_ONCE = 4 << 20  # bytes; more are left to the worker
_READ_BY = ("dataset", "logs")  # the settings that a preview depends on
GONE = "That upload is no longer kept. Upload the file again."


def begin_upload(
    *,
    kind: Kind,
    files: Sequence[tuple[str, Iterable[bytes]]],
    settings: Mapping[str, Any],
    by: User,
) -> Upload:
    Upload.objects.filter(created_at__lt=timezone.now() - store.KEPT_FOR).delete()
    stored = [store.store(name=name, content=content, by=by) for name, content in files]
    with transaction.atomic():
        settings = {**kind.defaults(stored[0].name), **settings}
        upload = Upload.objects.create(kind=kind.name, settings=settings, by=by)
        UploadedFile.objects.bulk_create(UploadedFile(upload=upload, stored=one) for one in stored)
    refresh_previews(upload)
    return upload


def files_of(upload: Upload) -> list[UploadedFile]:
    files = list(upload.files.select_related("stored").order_by("pk"))
    if not files:
        raise UserError(GONE)
    return files


def change_upload(
    *, upload: Upload, settings: Mapping[str, Any], file: UploadedFile, options: Mapping[str, Any]
) -> bool:
    """Returns whether the preview changes. Files with the same columns are read alike."""
    moved = any((settings.get(n) or "") != (upload.settings.get(n) or "") for n in _READ_BY)
    upload.settings = {**upload.settings, **settings}
    upload.save(update_fields=["settings"])
    stale = upload.files.all() if moved else upload.files.none()
    if options != file.options:
        columns = (file.preview or {}).get("columns")
        alike = [f.pk for f in files_of(upload) if (f.preview or {}).get("columns") == columns]
        chosen = upload.files.filter(pk__in=alike if columns else [file.pk])
        chosen.update(options=options)
        stale |= chosen
    if not stale.update(preview=None, refused=[]):
        return False
    upload.job = None
    upload.save(update_fields=["job"])
    refresh_previews(upload)
    return True


def refresh_previews(upload: Upload) -> None:
    waiting = [file for file in files_of(upload) if file.preview is None]
    # Packed formats hold several times as many rows to a byte.
    packed = (".xlsx", ".gz", ".zip", ".parquet", ".ods", ".eval")
    work = sum(f.stored.size * (8 if f.stored.name.endswith(packed) else 1) for f in waiting)
    if work > READ_AT_ONCE:
        _start("preview_upload", upload, title="")
    else:
        make_previews(upload)


def make_previews(upload: Upload, progress: Progress = SILENT) -> None:
    waiting = [file for file in files_of(upload) if file.preview is None]
    progress.stage("Reading", len(waiting) if len(waiting) > 1 else 0)
    for file in waiting:
        with store.on_disk(file.stored) as path:
            given = File(path, file.stored.name, read_options(upload.settings | file.options))
            try:
                preview = KINDS[upload.kind].preview(given, upload.settings)
            except InputError as error:
                preview = refusal(error)
        upload.files.filter(pk=file.pk).update(preview=asdict(preview))
        progress.advance()
    upload.save(update_fields=["settings"])


def start_import(upload: Upload) -> Job:
    files = files_of(upload)
    what = files[0].stored.name if len(files) == 1 else f"{len(files)} files"
    return _start("import_upload", upload, title=f"Importing {what}")


@transaction.atomic
def _start(kind: str, upload: Upload, *, title: str) -> Job:
    """A second click finds the first one's job."""
    job = Upload.objects.select_for_update().get(pk=upload.pk).job
    if not (job and job.is_open):
        back = upload.get_absolute_url()
        job = running.start(kind, title=title, by=upload.by, upload_pk=upload.pk, back=back)
    upload.job = job
    upload.save(update_fields=["job"])
    return job


def import_upload(*, upload: Upload, by: User | None, progress: Progress) -> dict[str, str]:
    if upload.outcome is None:  # else a crash came after the import
        upload.outcome = _carry_out(upload, by, progress)
        upload.save(update_fields=["outcome"])
    discard_files(upload)
    return dict(upload.outcome)


def _carry_out(upload: Upload, by: User | None, progress: Progress) -> dict[str, str]:
    files = files_of(upload)
    with ExitStack() as scratch:
        given = [
            File(
                scratch.enter_context(store.on_disk(file.stored)),
                file.stored.name,
                read_options(upload.settings | file.options),
            )
            for file in files
        ]
        try:
            return KINDS[upload.kind].carry_out(given, upload.settings, by, progress)
        except InputError as error:
            for file in files:
                found = (p for p in error.problems if p.file == file.stored.name and p.row)
                upload.files.filter(pk=file.pk).update(refused=problem_rows(found))
            raise


def discard_files(upload: Upload) -> None:
    for file in upload.files.select_related("stored"):
        store.discard(file.stored)
