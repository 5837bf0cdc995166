from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Dataset
from datasets.versions.draft_diff import DraftDiff
from datasets.versions.drafts import discard_changes, draft_of, stamp_of
from datasets.versions.forms import ConfirmForm
from datasets.versions.jobs import start_publishing
from datasets.versions.models import Change


@requires(Role.CURATOR)
@require_safe
def draft_page(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    stamp, draft = stamp_of(draft_of(dataset)), DraftDiff(dataset)
    page = page_of(request, draft, total=len(draft))
    context = {"dataset": dataset, "draft": draft, "page": page, "stamp": stamp}
    return render(request, "datasets/versions/draft.html", context)


@requires(Role.CURATOR)
@require_POST
def publish_draft(request: Request, pk: int) -> HttpResponse:
    dataset, given = dataset_or_404(pk), posted(ConfirmForm, request)
    try:
        return redirect("job", start_publishing(dataset=dataset, by=request.user, **given).pk)
    except UserError as error:
        messages.warning(request, str(error))
        return redirect("dataset-draft", pk)


@requires(Role.CURATOR)
@require_POST
def discard_draft(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    return _discard(
        request, dataset, draft_of(dataset), posted(ConfirmForm, request)["stamp"] or "none"
    )


@requires(Role.CURATOR)
@require_POST
def discard_task(request: Request, pk: int, change_pk: int) -> HttpResponse:
    """All of a task's changes go together, since a later one may lean on an earlier."""
    dataset, stamp = dataset_or_404(pk), posted(ConfirmForm, request)["stamp"]
    change = draft_of(dataset).filter(pk=change_pk).first()
    which = {"task": change.task_id} if change and change.task_id else {"pk": change_pk}
    return _discard(request, dataset, draft_of(dataset).filter(**which), stamp)


def _discard(
    request: Request, dataset: Dataset, changes: QuerySet[Change], stamp: str
) -> HttpResponse:
    try:
        count = discard_changes(dataset=dataset, changes=changes, stamp=stamp, by=request.user)
        messages.success(request, f"Discarded {counted(count, 'change')}.")
    except UserError as error:
        messages.warning(request, str(error))
    return redirect("dataset-draft", dataset.pk)
