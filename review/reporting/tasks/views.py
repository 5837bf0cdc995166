from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import task_or_404
from datasets.lint.reports import findings_on
from datasets.tasks.selectors import state_of, tasks_in
from datasets.versions.draft_diff import drafted_task
from datasets.versions.drafts import draft_of
from datasets.versions.forms import FlagForm
from review.curation.proposals.models import STATES
from review.ledger.verdicts.selectors import verdicts_for
from review.reporting.tasks.history import history_of


@requires(Role.VIEWER)
@require_safe
def task_page(request: Request, pk: int) -> HttpResponse:
    task = task_or_404(pk)
    dataset, state = task.dataset, state_of(task)
    is_curator = request.user.is_curator
    verdicts = verdicts_for(request.user).filter(task=task).select_related("run", "result", "score")
    changes = list(draft_of(dataset).filter(task=task)) if is_curator else []
    history = history_of(task)
    others = tasks_in(dataset).order_by("position")
    context = {
        "dataset": dataset,
        "task": task,
        "state": state,
        "page": page_of(request, verdicts.order_by("run__name")),
        "history": history,
        "arrival": history[-1],
        "drafted": drafted_task(task.pk, state, changes) if changes else None,
        "beside": {
            "previous": others.filter(position__lt=task.position).last(),
            "next": others.filter(position__gt=task.position).first(),
        },
        "replaces": tasks_in(dataset).filter(task_id=str(state.metadata.get("replaces"))).first(),
        "metadata": sorted(state.metadata.items()),
        "flags": sorted(state.quality_flags.items()),
        "findings": findings_on(task, state) if is_curator else [],
        "proposals": task.proposals.filter(STATES["open"]).count() if is_curator else 0,
        "flag_form": FlagForm(),
    }
    return render(request, "review/tasks/task.html", context)
