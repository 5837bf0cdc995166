"""A run's scorecard with each aspect's audited estimate, from the database."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Count, Max

from evaluation.runs.models import Run
from review.ledger.marks.figures import Marks, scorecard_figures
from review.ledger.marks.standing import MarkReader
from review.ledger.scorecards.aspects import Aspect
from review.reviewing.audits.aspects import Marked, aspect_difference, with_estimates
from review.reviewing.audits.leading import leading
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.packing import places_in
from review.reviewing.audits.selectors import live_parts, shared_audits
from review.reviewing.audits.stamps import stamps_of
from review.reviewing.audits.standing import folded, frozen, labels_of


def scorecard_of(run: Run) -> dict[str, Any]:
    audits = live_parts().filter(run=run).values_list("pk", "audit__token", "audit__extensions")
    return deepcopy(_scorecard(run.pk, _stamp(run), str(list(audits))))


@lru_cache(maxsize=64)
def _scorecard(run_pk: int, *stamps: object) -> dict[str, Any]:
    run = Run.objects.get(pk=run_pk)
    aspects, marks = marks_of(run)
    audits = {part.audit_id: _folded(part, marks) for part in live_parts().filter(run=run)}
    return with_estimates(scorecard_figures(aspects, marks.values()), aspects, audits)


def marks_of(run: Run) -> tuple[Sequence[Aspect], Mapping[int, Marks]]:
    """The aspects, and by task the marks that count. Do not change them."""
    return _marks(run.pk, _stamp(run))


@lru_cache(maxsize=4)
def _marks(run_pk: int, stamp: object) -> tuple[Sequence[Aspect], Mapping[int, Marks]]:
    run = Run.objects.get(pk=run_pk)
    reader = MarkReader(run.dataset_id)
    return reader.card.aspects, {result.task_id: marks for result, marks in reader.counted(run)}


def _stamp(run: Run) -> str:
    cards = run.dataset.scorecards.aggregate(Max("version"), Max("markings"), Count("markings"))
    return f"{cards} {stamps_of([run.pk])}"


def _placed(part: AuditedRun, marks: Mapping[int, Marks]) -> tuple[np.ndarray, list[Marks]]:
    task_pks = np.fromiter(marks, np.int64)
    inside, places = places_in(frozen(part)[0], task_pks)
    return places, [marks[pk] for pk in task_pks[inside].tolist()]


def _folded(part: AuditedRun, marks: Mapping[int, Marks]) -> Marked:
    places, some = _placed(part, marks)
    design, labels, rows = folded(part, places)
    return Marked(design, labels, dict(zip(rows.tolist(), some, strict=True)))


def aspect_differences(first: Run, second: Run) -> dict[str, dict[str, Any] | None]:
    """By aspect: the second's mean minus the first's, from an audit of both."""
    aspects, marks = marks_of(first)[0], [marks_of(run)[1] for run in (first, second)]
    audits = [list(map(_whole, parts, marks)) for parts in shared_audits([first, second])]
    return {a.name: leading([aspect_difference(a, *sides) for sides in audits]) for a in aspects}


def _whole(part: AuditedRun, marks: Mapping[int, Marks]) -> Marked:
    places, some = _placed(part, marks)
    by_row = dict(zip(places.tolist(), some, strict=True))
    return Marked(frozen(part)[1].design, labels_of(part).people, by_row)
