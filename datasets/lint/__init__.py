"""Checks of a golden set. `lint` needs no database; `reports` keeps its findings by version."""

from collections.abc import Iterable

from datasets.lint import checks  # noqa: F401 (importing registers them)
from datasets.lint.registry import CHECKS, Finding, Severity
from datasets.lint.twins import Twins
from datasets.tasks.state import TaskState

__all__ = ["CHECKS", "Finding", "Severity", "lint"]


def lint(states: Iterable[TaskState]) -> list[Finding]:
    """Findings, the gravest first, then in the tasks' order. Excluded or open tasks have none."""
    findings: list[Finding] = []
    order: dict[str, int] = {}
    twins = Twins()
    for task in states:
        if not (task.excluded or task.is_open):
            order[task.task_id] = len(order)
            twins.add(task)
            findings += _found(task.task_id, task, of_pairs=False)
    for pair in twins.pairs():
        findings += _found(pair.task_id, pair, of_pairs=True)
    gravity = list(Severity)
    return sorted(findings, key=lambda found: (gravity.index(found.severity), order[found.task_id]))


def _found(task_id: str, subject: object, *, of_pairs: bool) -> list[Finding]:
    return [
        check.finding(task_id, fault)
        for check in CHECKS.values()
        if check.of_pairs == of_pairs
        for fault in check.look(subject)
    ]
