"""The audited estimate that leads a run's figures."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from evaluation.runs.models import Run
from review.reviewing.audits.leading import leading
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.selectors import live_parts


def audited_figures(run: Run) -> dict[str, Any] | None:
    """`estimate`, `low`, `high`, `judged`, `finished` and more, from the audit that leads."""
    return audited_figures_of([run])[run.pk]


def audited_figures_of(runs: Sequence[Run]) -> dict[int, dict[str, Any] | None]:
    parts, figures = list(live_parts().filter(run__in=runs)), defaultdict(list)
    if parts:
        from review.reviewing.audits.standing import standings_of  # NumPy is slow to load

        for part, standing in zip(parts, standings_of(parts), strict=True):
            figures[part.run_id].append(standing["figures"])
    return {run.pk: leading(figures[run.pk]) for run in runs}


def leading_part(run: Run) -> AuditedRun | None:
    figures = audited_figures(run)
    return live_parts().get(run=run, audit=figures["audit"]) if figures else None
