from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.web.paging import page_of
from evaluation.runs.lookup import run_or_404
from review.ledger.verdicts.selectors import verdicts_for
from review.reporting.causes.grouping import grouping_soon
from review.reporting.causes.models import Grouping
from review.reporting.causes.selectors import Causes
from review.reporting.causes.showing import label_of, panels_of

SHOWN = 200


@requires(Role.VIEWER)
@require_safe
def causes_page(request: Request, pk: int) -> HttpResponse:
    found = grouping_soon(run := run_or_404(pk))
    job = None if isinstance(found, Grouping) else found
    context = {**panels_of(run, request.user, SHOWN), "job": job, "whole": True}
    return render(request, "review/causes/causes.html", context)


@requires(Role.VIEWER)
@require_safe
def cases_page(request: Request, pk: int) -> HttpResponse:
    """A group goes by one of its results, so that its address outlives a new grouping."""
    run, query = run_or_404(pk), request.GET
    if "group" in query:
        stored = Grouping.objects.filter(run=run).values_list("groups", flat=True).first() or []
        group = next((one for one in stored if query["group"] in map(str, one["failed"])), None)
        if group is None:
            raise Http404
        title, keys = f"Failed questions on {group['name']}", group["failed"]
    else:
        cause = (query.get("aspect", ""), query.get("value", ""))
        title, keys = label_of(*cause), Causes(run, request.user).results_with(cause)
    page = page_of(request, keys, total=len(keys))
    shown = verdicts_for(request.user).filter(pk__in=page.rows).select_related("task", "result")
    context = {"run": run, "title": title, "page": page, "verdicts": shown.order_by("position")}
    return render(request, "review/causes/cases.html", context)
