"""What an audit says of a part of its run, such as one language."""

from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from review.ledger.slices.models import SliceColumn
from review.ledger.slices.selectors import Slices
from review.reviewing.audits.estimating import Survey, correctness, share_within
from review.reviewing.audits.figures import WIDEST_TELLING
from review.reviewing.audits.folding import Folder
from review.reviewing.audits.models import AuditedRun
from review.reviewing.audits.packing import places_in
from review.reviewing.audits.selectors import every_part
from review.reviewing.audits.stamps import stamps_of
from review.reviewing.audits.standing import frozen, labels_of

FEWEST_LABELS = 10
_ELSEWHERE = 255  # in place of a guess, so that folding keeps the slice apart


def audited_slices(part: AuditedRun, slices: Slices) -> dict[int, dict[str, Any]]:
    """By code, for the slices that the sample says something of."""
    stamps = (
        part.audit.token,
        part.audit.drawn,
        slices.column.token,
        *stamps_of([part.run_id]).values(),
    )
    return deepcopy(_audited_slices(part.pk, slices.column.pk, stamps))


@lru_cache(maxsize=64)
def _audited_slices(part_pk: int, column_pk: int, stamps: object) -> dict[int, dict[str, Any]]:
    part = every_part().get(pk=part_pk)
    arrays = Slices(SliceColumn.objects.defer("arrays").get(pk=column_pk)).arrays
    (tasks, folder), people = frozen(part), labels_of(part).people
    design, codes, touched = folder.design, np.full(len(tasks), -1), np.flatnonzero(people)
    inside, places = places_in(tasks, arrays.tasks)
    codes[places] = arrays.codes[inside]
    judged, found = np.bincount(codes[Survey.of(design, people).start]), {}
    for code in np.flatnonzero(judged >= FEWEST_LABELS).tolist():
        guesses = np.where(codes == code, design.guesses, _ELSEWHERE).astype(np.uint8)
        small, at = Folder(replace(design, guesses=guesses)).fold(touched)
        labels = np.zeros(len(small.strata), np.uint8)
        labels[at] = people[touched]
        survey, own = Survey.of(small, labels), small.guesses != _ELSEWHERE
        mean = share_within(survey, correctness(small, labels), own)
        if mean and mean.high - mean.low <= WIDEST_TELLING:
            found[code] = {**mean._asdict(), "judged": int(judged[code])}
    return found
