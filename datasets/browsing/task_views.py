from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.browsing.lookup import task_or_404
from datasets.versions.flagging import drafted_message, flag_tasks
from datasets.versions.forms import FlagForm


@requires(Role.CURATOR)
@require_POST
def flag_task(request: Request, pk: int) -> HttpResponse:
    task, mark = task_or_404(pk), FlagForm(request.POST).mark()
    count = flag_tasks(dataset=task.dataset, tasks=[task], mark=mark, by=request.user)
    messages.success(request, drafted_message(count))
    return redirect(task)
