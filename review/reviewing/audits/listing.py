"""A run's audits as plain JSON, for pages, reports and the API."""

from typing import Any

import numpy as np

from capbench_site.core.canonical import timestamp
from datasets.tasks.models import Task
from evaluation.runs.models import Run
from review.reviewing.audits.design import OUTSIDE
from review.reviewing.audits.models import Audit, AuditedRun
from review.reviewing.audits.packing import design_of, places_in, sampled_tasks, unpack_keys
from review.reviewing.audits.recomputing import METHOD
from review.reviewing.audits.standing import standing_of


def audits_of(run: Run) -> list[dict[str, Any]]:
    """Every audit ever drawn, newest first, so that nobody can redraw until the number pleases."""
    parts = AuditedRun.objects.filter(run=run).select_related("audit__by").order_by("-audit_id")
    light = parts.defer("strata", "guesses", "audit__tasks", "audit__sample")
    return [_entry(part, headline=not index) for index, part in enumerate(light)]


def _entry(part: AuditedRun, *, headline: bool) -> dict[str, Any]:
    audit = part.audit
    standing = standing_of(part.pk, part.run_id, audit.dataset_id, audit.token)
    return {
        "id": audit.pk,
        "runs": list(audit.parts.order_by("run_id").values_list("run__name", flat=True)),
        "drawn_at": timestamp(audit.drawn_at),
        "by": audit.by.username if audit.by else None,
        "seed": audit.seed,
        "version": audit.version,
        "drawn": audit.size,
        "width": audit.width,
        "headline": headline,
        "criteria": audit.criteria.against(standing["figures"]),
        **standing,
    }


def task_ids_of(audit: Audit) -> list[str]:
    """In serving order."""
    return task_ids(sampled_tasks(audit))


def task_ids(task_pks: list[int]) -> list[str]:
    tasks = Task.objects.only("task_id").in_bulk(task_pks)
    return [tasks[pk].task_id for pk in task_pks]


def description_of(run: Run) -> dict[str, Any] | None:
    """All that the newest audit froze, with one stratum and one guess for each result row."""
    part = run.audit_parts.select_related("audit").order_by("-audit_id").first()
    if part is None:
        return None
    audit, design, tasks = part.audit, design_of(part), unpack_keys(part.audit.tasks)
    in_order = run.results.order_by("position").values_list("task_id", flat=True)
    inside, places = places_in(tasks, np.fromiter(in_order.iterator(20_000), dtype=np.int64))
    strata, guesses = np.zeros((2, len(inside)), dtype=np.uint8)
    strata[inside], guesses[inside] = design.strata[places], design.guesses[places]
    sample = design.sample[design.strata[design.sample] != OUTSIDE]
    return {
        "method": METHOD,
        "audit": audit.pk,
        "seed": audit.seed,
        "least_accuracy": audit.least_accuracy,
        "most_critical": audit.most_critical,
        "sample": task_ids(tasks[sample].tolist()),
        "strata": strata.tolist(),
        "guesses": guesses.tolist(),
    }
