"""Where an audit stands now. Only decided and excluded tasks are read, never the whole run."""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models import Q

from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import BY_PEOPLE, Tally, Value, Verdict
from review.reviewing.audits.estimating import Survey
from review.reviewing.audits.figures import Labels, figures_of, label_of, progress_of
from review.reviewing.audits.folding import Folder
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.packing import design_of, places_in, unpack_keys
from review.reviewing.audits.selectors import every_part
from review.reviewing.audits.stamps import stamps_of

_ROW = np.dtype([("task", "i8"), ("label", "u1"), ("passed", "?")])


def labels_of(part: AuditedRun) -> Labels:
    tasks = frozen(part)[0]
    return _labels(len(tasks), *_touched(part, tasks))


def _touched(part: AuditedRun, tasks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frame's places that have a decision or an exclusion, and their rows."""
    tallies = Tally.objects.filter(
        Q(source__in=BY_PEOPLE) | Q(value=Value.EXCLUDED), run=part.run_id
    )
    verdicts = Verdict.objects.filter(tally_key__in=tallies.values("key"))
    found = verdicts.values_list("task_id", "value", "source", "critical", "passed")
    rows = np.array([(t, label_of(v, s, c), bool(p)) for t, v, s, c, p in found], _ROW)
    inside, places = places_in(tasks, rows["task"])
    return places, rows[inside]


def _labels(size: int, places: np.ndarray, rows: np.ndarray) -> Labels:
    labels = Labels(np.zeros(size, np.uint8), np.zeros(size, bool))
    labels.people[places], labels.passed[places] = rows["label"], rows["passed"]
    return labels


def frozen(part: AuditedRun) -> tuple[np.ndarray, Folder]:
    """The frame's tasks, and its design."""
    return _frozen(part.pk, part.audit.token, part.audit.drawn)


@lru_cache(maxsize=8)  # each takes 10 MB for a million tasks
def _frozen(part_pk: int, token: UUID, drawn: int) -> tuple[np.ndarray, Folder]:
    part = AuditedRun.objects.select_related("audit").get(pk=part_pk)
    return unpack_keys(part.audit.tasks), Folder(design_of(part))


def standings_of(parts: Sequence[AuditedRun]) -> list[dict[str, Any]]:
    """Progress, and `figures` once there are any. Each is worked out again only after a change."""
    stamps = stamps_of({part.run_id for part in parts})
    audits = [(part.audit.token, part.audit.drawn, part.audit.withdrawn_at) for part in parts]
    return [
        deepcopy(_standing(part.pk, audit, stamps[part.run_id]))
        for part, audit in zip(parts, audits, strict=True)
    ]


@lru_cache(maxsize=512)
def _standing(part_pk: int, *stamps: object) -> dict[str, Any]:
    part = every_part().get(pk=part_pk)
    audit, (tasks, folder) = part.audit, frozen(part)
    touched, rows = _touched(part, tasks)
    design, places = folder.fold(touched)
    labels = _labels(len(design.strata), places, rows)
    survey, counts = (
        Survey.of(design, labels.people),
        Counts.of(Tally.objects.filter(run=part.run_id)),
    )
    figures = figures_of(
        design,
        labels,
        audit=audit.pk,
        criteria=audit.criteria,
        pass_rate=counts.pass_rate,
        open_tasks=bool(counts.open_tasks),
    )
    return {
        **progress_of(survey),
        "decided": int(survey.decided[survey.sample].sum()),
        "lapsed": survey.lapsed,
        "figures": None if audit.withdrawn_at else figures,
    }
