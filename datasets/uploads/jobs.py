from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.progress import Progress
from capbench_site.jobs.registry import job
from datasets.uploads import flow
from datasets.uploads.kinds import register
from datasets.uploads.models import Upload
from datasets.uploads.tasks import TaskUpload

register(TaskUpload())


def _upload(pk: int) -> Upload:
    upload = Upload.objects.filter(pk=pk).first()
    if upload is None:
        raise UserError(flow.GONE)
    return upload


@job("preview_upload")
def preview_upload(*, upload_pk: int, back: str, by: User | None, progress: Progress) -> None:
    flow.make_previews(_upload(upload_pk), progress)


@job("import_upload")
def import_upload(
    *, upload_pk: int, back: str, by: User | None, progress: Progress
) -> dict[str, str]:
    return flow.import_upload(upload=_upload(upload_pk), by=by, progress=progress)
