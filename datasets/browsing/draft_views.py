from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.jobs import running
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.versions.draft_diff import DraftDiff, draft_stamp
from datasets.versions.drafts import discard_changes, draft_of
from datasets.versions.forms import ConfirmForm

MOVED = "Someone changed the draft meanwhile. Look it over again."


@requires(Role.CURATOR)
@require_safe
def draft_page(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    stamp, draft = draft_stamp(dataset), DraftDiff(dataset)
    page = page_of(request, draft, total=len(draft))
    context = {"dataset": dataset, "draft": draft, "page": page, "stamp": stamp}
    return render(request, "datasets/versions/draft.html", context)


@requires(Role.CURATOR)
@require_POST
def publish_draft(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    given = posted(ConfirmForm, request)
    if given["stamp"] not in ("", draft_stamp(dataset)):
        messages.warning(request, MOVED)
        return redirect("dataset-draft", pk)
    job = running.start(
        "publish",
        title=f"Publishing {dataset.name}, version {dataset.version + 1}",
        by=request.user,
        dataset_pk=pk,
        after=dataset.version,
        note=given["note"],
    )
    return redirect("job", job.pk)


@requires(Role.CURATOR)
@require_POST
def discard_draft(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    if posted(ConfirmForm, request)["stamp"] != draft_stamp(dataset):
        messages.warning(request, MOVED)
    else:
        discard_changes(dataset=dataset, changes=draft_of(dataset), by=request.user)
        messages.success(request, "The changes were discarded.")
    return redirect("dataset-draft", pk)


@requires(Role.CURATOR)
@require_POST
def discard_task(request: Request, pk: int, change_pk: int) -> HttpResponse:
    """All of a task's changes go together, since a later one may lean on an earlier."""
    dataset = dataset_or_404(pk)
    if change := draft_of(dataset).filter(pk=change_pk).first():
        which = {"task": change.task_id} if change.task_id else {"pk": change.pk}
        discard_changes(dataset=dataset, changes=draft_of(dataset).filter(**which), by=request.user)
        messages.success(request, "Discarded.")
    return redirect("dataset-draft", pk)
