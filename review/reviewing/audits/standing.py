"""Where an audit stands now. Only decided and excluded tasks are read, never the whole run."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np

from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.watching import rows_in
from review.reviewing.audits.design import Design
from review.reviewing.audits.estimating import Survey
from review.reviewing.audits.figures import Labels, figures_of, label_of, progress_of
from review.reviewing.audits.folding import Folder
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.packing import design_of, places_in, unpack_keys
from review.reviewing.audits.selectors import every_part
from review.reviewing.audits.stamps import stamps_of


def labels_of(part: AuditedRun) -> Labels:
    """For each task of the frame."""
    return _spread(len(frozen(part)[0]), *touched_in(part))


def folded(part: AuditedRun, also: np.ndarray) -> tuple[Design, np.ndarray, np.ndarray]:
    """A small design in which the frame's places `also` have rows; its labels; and those rows."""
    touched, labels = touched_in(part)
    design, places = frozen(part)[1].fold(np.append(touched, also))
    people = _spread(len(design.strata), places[: len(touched)], labels).people
    return design, people, places[len(touched) :]


def touched_in(part: AuditedRun) -> tuple[np.ndarray, Labels]:
    return _touched(frozen(part)[0], Tally.objects.filter(run=part.run_id))


def _touched(tasks: np.ndarray, tallies: Iterable[Tally]) -> tuple[np.ndarray, Labels]:
    """The frame's places that have a decision or an exclusion, and their labels."""
    labelled = {t: label for t in tallies if (label := label_of(t.value, t.source, t.critical))}
    some = sorted(labelled, key=lambda tally: tally.key)
    rows = rows_in(some, "audits")
    inside, places = places_in(tasks, rows["task"])
    which = np.searchsorted(np.array([tally.key for tally in some], np.int64), rows["key"][inside])
    people = np.array([labelled[tally] for tally in some], np.uint8)
    return places, Labels(people[which], np.array([bool(t.passed) for t in some], bool)[which])


def _spread(size: int, places: np.ndarray, some: Labels) -> Labels:
    labels = Labels(np.zeros(size, np.uint8), np.zeros(size, bool))
    labels.people[places], labels.passed[places] = some.people, some.passed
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
    stamps = stamps_of({part.run_id for part in parts}) if parts else {}
    audits = [(part.audit.token, part.audit.drawn, part.audit.withdrawn_at) for part in parts]
    return [
        deepcopy(_standing(part.pk, audit, stamps[part.run_id]))
        for part, audit in zip(parts, audits, strict=True)
    ]


@lru_cache(maxsize=512)
def _standing(part_pk: int, *stamps: object) -> dict[str, Any]:
    part = every_part().get(pk=part_pk)
    audit, (tasks, folder) = part.audit, frozen(part)
    tallies = list(Tally.objects.filter(run=part.run_id))
    design, labels = folder.fold_labelled(*_touched(tasks, tallies))
    survey, counts = Survey.of(design, labels.people), Counts.of(tallies)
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
