"""A version is linted once, and again only when the checks change."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path

from django.db.models import QuerySet

from capbench_site.core.bulk import batches, delete_in_batches, insert_rows, short_write
from capbench_site.core.locks import held
from capbench_site.core.progress import SILENT, Progress
from datasets.lint import Finding, lint
from datasets.lint.models import LintReport, StoredFinding
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import each_task, version_of
from datasets.tasks.state import TaskState

COLUMNS = ("report", "task", "check_name", "severity", "message", "mend", "kind", "value", "other")
_values = attrgetter("check", "severity.value", *COLUMNS[4:])


@cache
def _rules() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def ready_report(dataset: Dataset) -> LintReport | None:
    reports = LintReport.objects.filter(dataset=dataset, version=dataset.version, rules=_rules())
    return reports.filter(counts__isnull=False).first()


def report_of(dataset: Dataset, progress: Progress = SILENT) -> LintReport:
    if report := ready_report(dataset):
        return report
    with held(f"lint:{dataset.pk}"):
        return ready_report(dataset) or _make_report(dataset, progress)


def findings_of(dataset: Dataset, progress: Progress = SILENT) -> QuerySet[StoredFinding]:
    """The current version's findings, the gravest first."""
    return report_of(dataset, progress).findings.order_by("pk")


def findings_on(task: Task, state: TaskState) -> Sequence[Finding | StoredFinding]:
    """At once: until the version has been linted, only what the task shows by itself."""
    if report := ready_report(task.dataset):
        stored = StoredFinding.objects.filter(task=task).order_by("pk")
        return [finding for finding in stored if finding.report_id == report.pk]
    return lint([state])


def _make_report(dataset: Dataset, progress: Progress) -> LintReport:
    keys: dict[str, int] = {}

    def states() -> Iterator[TaskState]:
        for task, state in each_task(dataset):
            keys[task.task_id] = task.pk
            progress.advance()
            yield state

    progress.stage("Linting", version_of(dataset).task_count)
    findings = lint(states())
    report = LintReport.objects.create(dataset=dataset, version=dataset.version, rules=_rules())
    for some in batches(findings):
        with short_write():
            rows = [(report.pk, keys[found.task_id], *_values(found)) for found in some]
            insert_rows(StoredFinding, COLUMNS, rows)
    report.counts = dict(Counter(found.check for found in findings))
    report.save()
    older = LintReport.objects.filter(
        dataset=dataset, version__lte=report.version, pk__lt=report.pk
    )
    older.update(counts=None)
    delete_in_batches(StoredFinding.objects.filter(report__in=older))
    older.delete()
    return report
