"""A run's causes, from the results that someone said something of. It reads no other."""

from collections import defaultdict
from itertools import compress
from typing import Any

import numpy as np
from django.db.models import Q

from capbench_site.accounts.models import User
from capbench_site.core.bulk import batches
from evaluation.runs.models import Result, Run
from review.ledger.decisions.models import Decision
from review.ledger.marks.standing import MarkReader
from review.ledger.verdicts.models import Queue, Source, Tally, Value, Verdict
from review.reporting.causes.counting import Audited, Cause, Said, count_causes
from review.reporting.causes.models import Grouping
from review.reviewing.audits.headline import leading_part
from review.reviewing.audits.packing import places_in
from review.reviewing.audits.standing import folded, frozen


class Causes:
    """Below curator, it holds nothing of a case that still waits for reviews."""

    def __init__(self, run: Run, reader: User | None = None) -> None:
        reasons, marker = _reasons(run), MarkReader(run.dataset_id)
        marks = {result.pk: marks for result, marks in marker.counted(run)}
        self.run, self.aspects = run, marker.card.aspects
        hidden = Q() if reader is None or reader.is_curator else Q(blind=True) | Q(queue=Queue.OPEN)
        self._said: dict[tuple[int, int], Said] = {}  # by result and task
        for keys in batches(reasons.keys() | marks.keys()):
            shown = Verdict.objects.filter(pk__in=keys).exclude(hidden | Q(value=Value.EXCLUDED))
            for pk, task, value in shown.values_list("pk", "task_id", "value"):
                self._said[pk, task] = Said(
                    reasons[pk], marks.get(pk, ()), value == Value.INCORRECT
                )

    def counted(self) -> list[dict[str, Any]]:
        """Each reason and mark: `results`, `errors`, and from an audit `share_of_errors`."""
        return count_causes(self._said.values(), self.aspects, self._audited())

    def results_with(self, cause: Cause) -> list[int]:
        found = (pk for (pk, _), said in self._said.items() if cause in said.causes(self.aspects))
        return sorted(found)

    def _audited(self) -> Audited | None:
        if not self._said or (part := leading_part(self.run)) is None:
            return None
        inside, places = places_in(frozen(part)[0], np.array([task for _, task in self._said]))
        design, labels, rows = folded(part, places)
        said = compress(self._said.values(), inside)
        return Audited(design, labels, dict(zip(rows.tolist(), said, strict=True)))


def _reasons(run: Run) -> dict[int, list[str]]:
    standing = Decision.objects.filter(run=run, by__isnull=False, successor=None)
    own = standing.exclude(reasons=[]).values_list("result", "reasons")
    keys = list(Tally.objects.filter(run=run, source=Source.REUSED).values_list("key", flat=True))
    reused = Verdict.objects.filter(tally_key__in=keys).exclude(origin__reasons=[])
    found: dict[int, list[str]] = defaultdict(list)
    for pk, some in (*own, *reused.values_list("pk", "origin__reasons")):
        found[pk] += some or ()
    return found


def groups_in(grouping: Grouping) -> list[dict[str, Any]]:
    """As plain JSON, each with the ids of its failed tasks."""
    failed = Result.objects.filter(pk__in=[pk for one in grouping.groups for pk in one["failed"]])
    ids = dict(failed.values_list("pk", "task__task_id"))
    return [
        {
            **{"name": one["name"], "failed": len(one["failed"]), "passed": len(one["passed"])},
            "task_ids": [ids[pk] for pk in one["failed"]],
        }
        for one in grouping.groups
    ]
