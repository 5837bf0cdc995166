from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.browsing.waiting import job_about
from datasets.lint import Severity
from datasets.lint.checks import CHECKS
from datasets.lint.mending import draft_mends
from datasets.lint.models import StoredFinding
from datasets.lint.reports import ready_report, report_of
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import tasks_in, version_of
from datasets.versions.flagging import drafted_message
from datasets.versions.models import Change

LINTED_AT_ONCE = 3000  # tasks; more are left to the worker
MENDS = {
    "exclude_from_score": "Exclude",
    "time_sensitive": "Note as time-sensitive",
    "accept_answer": "Accept it too",
    "correct_key": "Correct the key",
    "add_fact_variant": "Add the variants",
}


class MendForm(forms.Form):
    version = forms.IntegerField()
    finding = forms.CharField(required=False, max_length=18)  # its key, or else all of the check
    check = forms.CharField(required=False)
    page = forms.IntegerField(required=False)


@requires(Role.CURATOR)
@require_safe
def lint_page(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    small = version_of(dataset).task_count <= LINTED_AT_ONCE
    report = report_of(dataset) if small else ready_report(dataset)
    if report is None:
        waiting = {"dataset": dataset, "job": job_about("lint", dataset_pk=dataset.pk)}
        return render(request, "datasets/lint/findings.html", waiting)
    counts, chosen = report.counts or {}, CHECKS.get(request.GET.get("check", ""))
    findings = report.findings.filter(check_name=chosen.name) if chosen else report.findings.all()
    total = counts.get(chosen.name, 0) if chosen else sum(counts.values())
    page = page_of(request, findings.select_related("task").order_by("pk"), total=total)
    checks = sorted(CHECKS.values(), key=lambda check: list(Severity).index(check.severity))
    context = {
        "dataset": dataset,
        "page": page,
        "lines": _lines(dataset, page.rows),
        "chosen": chosen,
        "mendable": findings.exclude(kind="").count() if chosen else 0,
        "failing": [(check, counts[check.name]) for check in checks if check.name in counts],
        "passing": [check for check in checks if check.name not in counts],
        "total": sum(counts.values()),
    }
    return render(request, "datasets/lint/findings.html", context)


def _lines(dataset: Dataset, findings: list[StoredFinding]) -> list[dict[str, Any]]:
    compared = tasks_in(dataset).filter(task_id__in=[found.other for found in findings])
    others = {task.task_id: task for task in compared}
    changes = Change.objects.filter(task__in=[found.task_id for found in findings])
    drafted = [c for c in changes if c.version_id is None]
    return [
        {
            "finding": found,
            "check": CHECKS[found.check_name],
            "other": others.get(found.other),
            "action": MENDS.get(found.value.get("flag", found.kind), "Mend") if found.kind else "",
            "touched": any(c.task_id == found.task_id for c in drafted),
            "mended": any((c.task_id, c.value) == (found.task_id, found.value) for c in drafted),
        }
        for found in findings
    ]


@requires(Role.CURATOR)
@require_POST
def mend(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    given, report = posted(MendForm, request), ready_report(dataset)
    if report is None or given["version"] != dataset.version:
        raise UserError("There is a newer version. Open its lint page.")
    one = given["finding"].isdecimal()
    chosen = {"pk": int(given["finding"])} if one else {"check_name": given["check"]}
    count = draft_mends(dataset=dataset, findings=report.findings.filter(**chosen), by=request.user)
    messages.success(request, drafted_message(count))
    shown = {name: given[name] for name in ("check", "page") if given[name]}
    return redirect(f"{reverse('dataset-lint', args=[pk])}?{urlencode(shown)}")
