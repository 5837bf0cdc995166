"""Checks of a golden set. `lint` needs no database; `reports` keeps its findings by version."""

from collections.abc import Iterable

from datasets.lint.registry import Check, Finding, Severity
from datasets.tasks.state import TaskState

__all__ = ["Finding", "Severity", "lint"]


def lint(states: Iterable[TaskState]) -> list[Finding]:
    """Findings, the gravest first, then in the tasks' order. Excluded or open tasks have none."""
    # Every command loads this package for its models, and the checks are slow to load.
    from datasets.lint.checks import CHECKS
    from datasets.lint.twins import Twins

    findings: list[Finding] = []
    order: dict[str, int] = {}
    twins = Twins()
    of_tasks = [check for check in CHECKS.values() if not check.of_pairs]
    of_pairs = [check for check in CHECKS.values() if check.of_pairs]
    for task in states:
        if not (task.excluded or task.is_open):
            order[task.task_id] = len(order)
            twins.add(task)
            findings += _found(task.task_id, task, of_tasks)
    for pair in twins.pairs():
        findings += _found(pair.task_id, pair, of_pairs)
    gravity = list(Severity)
    return sorted(findings, key=lambda found: (gravity.index(found.severity), order[found.task_id]))


def _found(task_id: str, subject: object, checks: list[Check]) -> list[Finding]:
    return [check.finding(task_id, fault) for check in checks for fault in check.look(subject)]
