from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.wording import counted
from capbench_site.jobs import running
from capbench_site.jobs.models import Job
from capbench_site.web.paging import page_of
from datasets.uploads import flow
from datasets.uploads.kinds import KINDS
from datasets.uploads.models import Upload, UploadedFile
from datasets.uploads.options import ReadingForm
from datasets.uploads.previews import FilePreview, for_a_page
from datasets.uploads.receiving import receive

get_or_post = require_http_methods(["GET", "HEAD", "POST"])


@requires(Role.CURATOR)
@get_or_post
def upload_tasks(request: Request) -> HttpResponse:
    return receive(request, "tasks")


@requires(Role.CURATOR)
@get_or_post
def upload_page(request: Request, pk: int) -> HttpResponse:
    """The preview, the import's progress, and after a failure the preview again."""
    upload = get_object_or_404(Upload.objects.select_related("job"), pk=pk, by=request.user)
    if upload.job and upload.job.is_open:
        context = {"upload": upload, "kind": KINDS[upload.kind], "job": upload.job}
        return render(request, "datasets/uploads/working.html", context)
    if upload.outcome:
        url = reverse("job", args=[upload.job_id]) if upload.job_id else upload.outcome["url"]
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    files = flow.files_of(upload)
    file = next((f for f in files if str(f.pk) == request.GET.get("file")), None)
    file = file or next((f for f in files if _blocked(f)), files[0])
    if request.method == "POST":
        return _take_choices(request, upload, file)
    return _preview(request, upload, file, KINDS[upload.kind].form(initial=upload.settings))


def _take_choices(request: Request, upload: Upload, file: UploadedFile) -> HttpResponse:
    form = KINDS[upload.kind].form(request.POST, initial=upload.settings)
    reading = _reading_form(upload, file, request.POST)
    options = reading.options_after(file.options)
    # As typed, so that a value with a mistake in it is still there to mend.
    settings: dict[str, Any] = {
        field.name: field.data[:1000].replace("\0", "") if type(field.data) is str else field.data
        for field in (*form, reading["skip_bad_rows"], reading["exclude_missing"])
        if field.data is not None
    }
    changed = flow.change_upload(upload=upload, settings=settings, file=file, options=options)
    if changed or "import" not in form.data:
        if any(other.preview is None for other in flow.files_of(upload)) and not changed:
            flow.refresh_previews(upload)
        return redirect(f"{upload.get_absolute_url()}?file={file.pk}")
    files = flow.files_of(upload)
    if any(map(_blocked, files)):
        form.add_error(None, "A file cannot be read yet. Settle what the preview asks first.")
    elif any(map(_bad_rows, files)) and not settings["skip_bad_rows"]:
        form.add_error(None, "There are bad rows. Mend the file, or choose to skip them.")
    if not form.is_valid():
        return _preview(request, upload, file, form)
    flow.start_import(upload)
    return redirect(upload)


def _reading_form(upload: Upload, file: UploadedFile, data: QueryDict | None = None) -> ReadingForm:
    purpose = KINDS[upload.kind].purpose(upload.settings)
    return ReadingForm(data, _shown(file), purpose, {**upload.settings, **file.options})


def _shown(file: UploadedFile) -> FilePreview:
    return FilePreview(**file.preview or {"questions": ["It has not been read yet."]})


def _blocked(file: UploadedFile) -> bool:
    return bool(_shown(file).questions)


def _bad_rows(file: UploadedFile) -> list[list[Any]]:
    problems = _shown(file).problems
    rows = {row for row, _ in problems}
    later = [problem for problem in file.refused if problem[0] not in rows]
    return sorted([*problems, *later], key=lambda problem: problem[0] or 0)


def _preview(request: Request, upload: Upload, file: UploadedFile, form: Any) -> HttpResponse:
    kind, shown, bad_rows = KINDS[upload.kind], _shown(file), _bad_rows(file)
    files = [(f, _shown(f), len(_bad_rows(f))) for f in flow.files_of(upload)]
    failed = upload.job if upload.job and upload.job.state == Job.State.FAILED else None
    listed = any(f.refused for f, _, _ in files)
    reading, bad = _reading_form(upload, file), sum(count for _, _, count in files)
    gone = counted(
        (shown.changes or {}).get("missing", 0), "task whose row is", "tasks whose rows are"
    )
    reading["skip_bad_rows"].label = f"Skip the {counted(bad, 'bad row')}"
    reading["exclude_missing"].label = f"Exclude the {gone} gone"
    context = {
        "upload": upload,
        "kind": kind,
        "form": form,
        "file": file,
        "files": files,
        "shown": shown,
        "reading": reading,
        "page": page_of(request, bad_rows, size=200, total=len(bad_rows)),
        "bad_rows": bad,
        "blocked": any(preview.questions for _, preview, _ in files),
        "failure": failed and ("Some rows do not fit." if listed else for_a_page(failed.error)),
    }
    return render(request, "datasets/uploads/preview.html", context)


@requires(Role.CURATOR)
@require_POST
def cancel_upload(request: Request, pk: int) -> HttpResponse:
    """Stops the work that is under way. With none, it throws the files away."""
    upload = get_object_or_404(Upload.objects.select_related("job"), pk=pk, by=request.user)
    if "stop" in request.POST or (upload.job and upload.job.is_open):
        if upload.job:
            running.cancel(upload.job)
        return redirect(upload)
    flow.discard_files(upload)
    messages.success(request, "The upload was thrown away.")
    return redirect("datasets" if upload.kind == "tasks" else "runs")
