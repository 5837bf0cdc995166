from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db.models import Count, F
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.web.paging import page_of
from datasets.browsing.forms import BulkFlagForm
from datasets.browsing.lookup import dataset_or_404
from datasets.browsing.waiting import job_about
from datasets.search.facets import FACETS
from datasets.search.finding import Query, matching, tasks_with
from datasets.search.indexing import INDEXED_AT_ONCE, backlog, index_of
from datasets.search.models import IndexedVersion
from datasets.tasks.models import Version
from datasets.tasks.selectors import next_position, states_of, tasks_in, version_of
from datasets.versions.flagging import drafted_message, flag_tasks
from datasets.versions.forms import FlagForm
from datasets.versions.models import Change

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
    if query:
        found = matching(dataset, query) if index else []
        page = page_of(request, found, total=len(found))
    else:
        shown = dataset.tasks.filter(position__lt=next_position(dataset, dataset.version))
        every = shown.order_by("position").values_list("pk", flat=True)
        page = page_of(request, every, total=version.task_count)
    tasks = tasks_with(page.rows)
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
        "indexing": None if index else job_about("index_tasks", dataset_pk=dataset.pk),
        "flag_form": FlagForm(),
    }
    return render(request, "datasets/browsing/tasks.html", context)


def _menus(index: IndexedVersion, query: Query) -> list[dict[str, Any]]:
    menus = []
    for name, label in FACETS.items():
        counts, chosen = index.counts.get(name, {}), query.facets.get(name, "")
        values = {*sorted(counts, key=counts.get, reverse=True)[:MENU_LENGTH], chosen} - {""}
        if len(values) > 1 or chosen:
            choices = [(value, counts.get(value, 0)) for value in sorted(values, key=str.casefold)]
            menus.append({"name": name, "label": label, "value": chosen, "choices": choices})
    return menus


@requires(Role.CURATOR)
@require_POST
def flag_in_bulk(request: Request, pk: int) -> HttpResponse:
    dataset, form = dataset_or_404(pk), BulkFlagForm(request.POST)
    mark, given = form.mark(), form.cleaned_data
    shown = QueryDict(given["shown"].replace("%00", ""))
    if given["scope"] == "matching":
        if given["version"] not in (None, dataset.version):
            raise UserError("There is a newer version, so other tasks may match. Reload the list.")
        job = running.start(
            "flag_matching",
            title=f"Adding a note to tasks of {dataset.name}",
            by=request.user,
            dataset_pk=pk,
            query=shown.dict(),
            mark=asdict(mark),
        )
        return redirect("job", job.pk)
    if tasks := tasks_in(dataset).filter(pk__in=given["task"]).order_by("position"):
        count = flag_tasks(dataset=dataset, tasks=tasks, mark=mark, by=request.user)
        messages.success(request, drafted_message(count))
    else:
        messages.warning(request, "Select the tasks first.")
    return redirect(f"{dataset.get_absolute_url()}?{shown.urlencode()}")
