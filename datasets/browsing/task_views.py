from dataclasses import replace

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from capbench_site.web.forms import refusals_on
from datasets.browsing.forms import TaskForm
from datasets.browsing.lookup import dataset_or_404, task_or_404
from datasets.sheets.cells import edited
from datasets.tasks.models import Dataset, Task
from datasets.tasks.state import TaskState
from datasets.versions import editing
from datasets.versions.drafts import drafted_states
from datasets.versions.flagging import drafted_message, flag_tasks
from datasets.versions.forms import FlagForm
from datasets.versions.models import Change

get_or_post = require_http_methods(["GET", "HEAD", "POST"])

MOVED = "Someone changed this task meanwhile. Look at its page: saving again overrules them."


@requires(Role.CURATOR)
@require_POST
def flag_task(request: Request, pk: int) -> HttpResponse:
    task, mark = task_or_404(pk), FlagForm(request.POST).mark()
    count = flag_tasks(dataset=task.dataset, tasks=[task], mark=mark, by=request.user)
    messages.success(request, drafted_message(count))
    return redirect(task)


@requires(Role.CURATOR)
@get_or_post
def edit_task(request: Request, pk: int) -> HttpResponse:
    return _form_page(request, "Edit", (task := task_or_404(pk)).dataset, task)


@requires(Role.CURATOR)
@get_or_post
def replace_task(request: Request, pk: int) -> HttpResponse:
    return _form_page(request, "Replace", (task := task_or_404(pk)).dataset, task)


@requires(Role.CURATOR)
@get_or_post
def add_task(request: Request, pk: int) -> HttpResponse:
    return _form_page(request, "Add", dataset_or_404(pk), None)


def _form_page(request: Request, verb: str, dataset: Dataset, task: Task | None) -> HttpResponse:
    shown = drafted_states(dataset, [task])[task.pk] if task else editing.BLANK
    form = TaskForm(shown, request.POST or None, new=verb != "Edit")
    if form.is_valid():
        with refusals_on(form):
            changes = _save(form, dataset, task, shown, request.user)
            messages.success(request, drafted_message(len(changes)))
            return (
                redirect(task) if task and verb == "Edit" else redirect("dataset-draft", dataset.pk)
            )
    context = {"dataset": dataset, "task": task, "state": shown, "form": form, "verb": verb}
    return render(request, "datasets/browsing/task_form.html", context)


def _save(
    form: TaskForm, dataset: Dataset, task: Task | None, shown: TaskState, by: User
) -> list[Change]:
    given, wanted = form.cleaned_data, edited(shown, form.changed_cells())
    if given["seen"] not in ("", shown.digest):
        raise UserError(MOVED)
    why = {"reason": given["reason"], "by": by}
    if task is None:
        new = replace(wanted, task_id=given["task_id"] or wanted.task_id)
        return editing.add_task(dataset=dataset, new=new, **why)
    if "task_id" not in given:  # only a new task's form has one
        return editing.edit_task(task=task, base=shown, wanted=wanted, **why)
    task_id = given["task_id"] or editing.successor_id(shown, wanted)
    return editing.replace_task(
        task=task, new=replace(wanted, task_id=task_id, quality_flags={}), **why
    )
