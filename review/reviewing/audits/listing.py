"""A run's audits as plain JSON, for pages, reports and the API."""

from typing import Any

import numpy as np

from capbench_site.core.canonical import timestamp
from datasets.tasks.models import Task
from evaluation.runs.models import Run
from review.reviewing.audits.design import OUTSIDE
from review.reviewing.audits.leading import leading
from review.reviewing.audits.models import Audit, AuditedRun
from review.reviewing.audits.packing import design_of, places_in, sampled_tasks, unpack_keys
from review.reviewing.audits.recomputing import METHOD
from review.reviewing.audits.selectors import every_part
from review.reviewing.audits.standing import standings_of


def audits_of(run: Run) -> list[dict[str, Any]]:
    """Every audit ever drawn, newest first, so that nobody can redraw until the number pleases."""
    parts = list(every_part().filter(run=run).select_related("audit__by"))
    entries = [_entry(*each) for each in zip(parts, standings_of(parts), strict=True)]
    leader, newest = leading([entry["figures"] for entry in entries]), current(entries)
    number = leader["audit"] if leader else newest and newest["id"]
    return [{**entry, "headline": entry["id"] == number} for entry in entries]


def current(audits: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The newest that stands. Reviewers are given its cases, though an older one may still lead."""
    return next((audit for audit in audits if not audit["withdrawn_at"]), None)


def _entry(part: AuditedRun, standing: dict[str, Any]) -> dict[str, Any]:
    audit, figures = part.audit, standing["figures"]
    return {
        "id": audit.pk,
        "runs": list(audit.parts.order_by("run_id").values_list("run__name", flat=True)),
        "drawn_at": timestamp(audit.drawn_at),
        "withdrawn_at": audit.withdrawn_at and timestamp(audit.withdrawn_at),
        "by": audit.by.username if audit.by else None,
        "seed": audit.seed,
        "version": audit.version,
        "drawn": audit.drawn,
        "extensions": audit.extensions,
        "width": audit.width,
        "criteria": figures["criteria"] if figures else audit.criteria.against(None),
        **standing,
    }


def task_ids_of(audit: Audit) -> list[str]:
    """In serving order."""
    return task_ids(sampled_tasks(audit))


def task_ids(task_pks: list[int]) -> list[str]:
    tasks = Task.objects.only("task_id").in_bulk(task_pks)
    return [tasks[pk].task_id for pk in task_pks]


def descriptions_of(run: Run) -> list[dict[str, Any]]:
    """All that each of `audits_of` froze, with one stratum and one guess for each result row."""
    parts = list(every_part().filter(run=run))
    in_order = run.results.order_by("position").values_list("task_id", flat=True)
    task_pks = np.fromiter(in_order.iterator(20_000) if parts else (), dtype=np.int64)
    return [_description(part, task_pks) for part in parts]


def _description(part: AuditedRun, task_pks: np.ndarray) -> dict[str, Any]:
    audit, design, tasks = part.audit, design_of(part), unpack_keys(part.audit.tasks)
    inside, places = places_in(tasks, task_pks)
    strata, guesses = np.zeros((2, len(inside)), dtype=np.uint8)
    strata[inside], guesses[inside] = design.strata[places], design.guesses[places]
    own = design.strata[design.sample] != OUTSIDE
    return {
        "method": METHOD,
        "audit": audit.pk,
        "seed": audit.seed,
        "withdrawn": bool(audit.withdrawn_at),
        "least_accuracy": audit.least_accuracy,
        "most_critical": audit.most_critical,
        "sample": task_ids(tasks[design.sample[own]].tolist()),
        "earlier": [int(own[:end].sum()) for end in design.earlier],
        "strata": strata.tolist(),
        "guesses": guesses.tolist(),
    }
