"""Where an audit stands now. Only decided and excluded tasks are read, never the whole run."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import combinations
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q

from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import BY_PEOPLE, Tally, Value, Verdict
from review.reviewing.audits.estimating import Quantity, Survey, correctness, difference
from review.reviewing.audits.figures import Labels, figures_of, label_of, progress_of
from review.reviewing.audits.folding import Folder
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.packing import design_of, places_in, unpack_keys
from review.reviewing.audits.stamps import stamp_of

_ROW = np.dtype([("task", "i8"), ("label", "u1"), ("passed", "?")])


def labels_of(part: AuditedRun) -> Labels:
    tasks = unpack_keys(part.audit.tasks)
    return _labels(len(tasks), *_touched(part, tasks))


def _touched(part: AuditedRun, tasks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frame's places that have a decision or an exclusion, and their rows."""
    touched = Tally.objects.filter(
        Q(source__in=BY_PEOPLE) | Q(value=Value.EXCLUDED), run=part.run_id
    )
    verdicts = Verdict.objects.filter(tally_key__in=touched.values("key"))
    found = verdicts.values_list("task_id", "value", "source", "critical", "passed")
    rows = np.array([(t, label_of(v, s, c), bool(p)) for t, v, s, c, p in found], _ROW)
    inside, places = places_in(tasks, rows["task"])
    return places, rows[inside]


def _labels(size: int, places: np.ndarray, rows: np.ndarray) -> Labels:
    labels = Labels(np.zeros(size, np.uint8), np.zeros(size, bool))
    labels.people[places], labels.passed[places] = rows["label"], rows["passed"]
    return labels


@lru_cache(maxsize=8)  # each takes 10 MB for a million tasks
def _frozen(part_pk: int, token: UUID) -> tuple[np.ndarray, Folder]:
    part = AuditedRun.objects.select_related("audit").get(pk=part_pk)
    return unpack_keys(part.audit.tasks), Folder(design_of(part))


def standing_of(part_pk: int, run_pk: int, dataset_pk: int, token: UUID) -> dict[str, Any]:
    """Progress, and `figures` once there are any. It is worked out again only after a change."""
    tallies = list(Tally.objects.filter(run=run_pk))
    stamp = f"{token} {stamp_of(tallies, dataset_pk)}"
    return deepcopy(_standing(part_pk, Counts.of(tallies).pass_rate, stamp))


@lru_cache(maxsize=512)
def _standing(part_pk: int, pass_rate: float | None, stamp: str) -> dict[str, Any]:
    parts = AuditedRun.objects.select_related("audit")
    part = parts.defer("strata", "guesses", "audit__tasks", "audit__sample").get(pk=part_pk)
    audit = part.audit
    tasks, folder = _frozen(part_pk, audit.token)
    touched, rows = _touched(part, tasks)
    design, places = folder.fold(touched)
    labels = _labels(len(design.strata), places, rows)
    survey = Survey.of(design, labels.people)
    return {
        **progress_of(survey),
        "decided": int(survey.decided[survey.sample].sum()),
        "lapsed": survey.lapsed,
        "figures": figures_of(
            design, labels, audit=audit.pk, criteria=audit.criteria, pass_rate=pass_rate
        ),
    }


def differences_of(
    parts: Sequence[AuditedRun], tail: float = 0.025
) -> dict[tuple[int, int], dict[str, Any] | None]:
    """For each pair of places in `parts`: the later run's accuracy minus the earlier one's."""
    sides = [(design_of(part), labels_of(part).people) for part in parts]
    surveyed = [(Survey.of(*side), correctness(*side)) for side in sides]
    found = {}
    for (one, first), (other, second) in combinations(enumerate(surveyed), 2):
        gap = _difference(first[0].paired_with(second[0]), first[1], second[1], tail)
        found[one, other] = gap and {**gap, "audit": parts[0].audit_id}
    return found


def _difference(
    survey: Survey, first: Quantity, second: Quantity, tail: float
) -> dict[str, Any] | None:
    if not survey.has_estimate:
        return None
    return {
        **survey.mean(difference(first, second), tail=tail)._asdict(),
        **progress_of(survey),
        "baseline_rate": survey.mean(first).estimate,
        "candidate_rate": survey.mean(second).estimate,
    }
