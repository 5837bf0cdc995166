"""The audited estimate that leads a run's figures."""

from typing import Any

from evaluation.runs.models import Run


def audited_figures(run: Run) -> dict[str, Any] | None:
    """`estimate`, `low`, `high`, `judged` and `finished`, from the run's newest audit."""
    return None
