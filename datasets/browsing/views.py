from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db.models import Count, F
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.jobs import running
from capbench_site.web.paging import page_of
from datasets.browsing.indexing import backlog, index_of
from datasets.browsing.lookup import dataset_or_404
from datasets.browsing.search import Index, Query, matching, tasks_at
from datasets.browsing.terms import FACETS
from datasets.browsing.waiting import job_for
from datasets.tasks.selectors import states_of, tasks_in, version_of
from datasets.versions.flagging import drafted_message, flag_tasks
from datasets.versions.forms import FlagForm
from datasets.versions.models import Change, Version

INDEXED_AT_ONCE = 4000  # tasks; more are left to the worker
MENU_LENGTH = 300


@requires(Role.VIEWER)
@require_safe
def dataset_list(request: Request) -> HttpResponse:
    current = Version.objects.filter(number=F("dataset__version")).select_related("dataset")
    page = page_of(request, current.order_by("dataset__name"))
    drafted = Change.objects.filter(version=None).values_list("dataset").annotate(Count("pk"))
    drafts = dict(drafted)
    lines = [(version, drafts.get(version.dataset_id, 0)) for version in page.rows]
    return render(request, "datasets/browsing/datasets.html", {"page": page, "lines": lines})


@requires(Role.VIEWER)
@require_safe
def task_list(request: Request, pk: int) -> HttpResponse:
    dataset, query = dataset_or_404(pk), Query.of(request.GET)
    index = index_of(dataset) if backlog(dataset) <= INDEXED_AT_ONCE else None
    version = version_of(dataset)
    positions: Sequence[int] = range(version.task_count)
    if query:
        positions = matching(dataset, index, query) if index else []
    page = page_of(request, positions, total=len(positions))
    tasks = tasks_at(dataset, page.rows)
    states = states_of(tasks, dataset.version)
    changes = Change.objects.filter(task__in=tasks).values_list("task", "version")
    context = {
        "dataset": dataset,
        "version": version,
        "page": page,
        "lines": [(t, s := states[t.pk], s.spelled(s.expected_output)) for t in tasks],
        "drafted": {task_pk for task_pk, published in changes if not published},
        "query": query,
        "menus": _menus(index, query) if index else [],
        "indexing": None if index else job_for("index_tasks", dataset),
        "flag_form": FlagForm(),
    }
    return render(request, "datasets/browsing/tasks.html", context)


def _menus(index: Index, query: Query) -> list[dict[str, Any]]:
    menus = []
    for name, label in FACETS.items():
        counts, chosen = index.version.counts.get(name, {}), query.facets.get(name, "")
        values = {*sorted(counts, key=counts.get, reverse=True)[:MENU_LENGTH], chosen} - {""}
        if len(values) > 1 or chosen:
            choices = [(value, counts.get(value, 0)) for value in sorted(values, key=str.casefold)]
            menus.append({"name": name, "label": label, "value": chosen, "choices": choices})
    return menus


@requires(Role.CURATOR)
@require_POST
def flag_in_bulk(request: Request, pk: int) -> HttpResponse:
    dataset, mark = dataset_or_404(pk), FlagForm(request.POST).mark()
    shown = QueryDict(request.POST.get("shown", "").replace("%00", "").replace("\0", ""))
    if request.POST.get("scope") == "matching":
        job = running.start(
            "flag_matching",
            title=f"Flagging tasks of {dataset.name}",
            by=request.user,
            dataset_pk=pk,
            query=shown.dict(),
            mark=asdict(mark),
        )
        return redirect("job", job.pk)
    keys = [key for key in request.POST.getlist("task") if key.isdecimal() and len(key) < 19]
    if tasks := tasks_in(dataset).filter(pk__in=keys).order_by("position"):
        count = flag_tasks(dataset=dataset, tasks=tasks, mark=mark, by=request.user)
        messages.success(request, drafted_message(count))
    else:
        messages.warning(request, "Select the tasks to flag first.")
    return redirect(f"{dataset.get_absolute_url()}?{shown.urlencode()}")
