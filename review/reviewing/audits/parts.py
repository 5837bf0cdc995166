"""What an audit says of a part of its run, such as one language."""

from collections import Counter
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
from review.reviewing.audits.standing import frozen, touched_in

FEWEST_LABELS, MOST_SLICES = 10, 30
_ELSEWHERE = 255  # in place of a guess, so that folding keeps the slice apart


def audited_slices(part: AuditedRun, slices: Slices) -> dict[int, dict[str, Any]]:
    """By code, for the slices that the sample says something of."""
    keys = (part.pk, slices.column.pk, (part.audit.token, part.audit.drawn, slices.column.token))
    return deepcopy(_audited_slices(*keys, stamps_of([part.run_id]).get(part.run_id)))


@lru_cache(maxsize=64)
def _audited_slices(part_pk: int, column_pk: int, *stamps: object) -> dict[int, dict[str, Any]]:
    touched, found = touched_in(every_part().get(pk=part_pk)), {}
    for code, folder in _folders(part_pk, column_pk, stamps[0]).items():
        design, labels = folder.fold_labelled(*touched)
        survey, own = Survey.of(design, labels.people), design.guesses != _ELSEWHERE
        judged = int(own[survey.start].sum())
        mean = share_within(survey, correctness(design, labels.people), own)
        if mean and judged >= FEWEST_LABELS and mean.high - mean.low <= WIDEST_TELLING:
            found[code] = {**mean._asdict(), "judged": judged}
    return found


@lru_cache(maxsize=2)  # each folder takes 1 MB for a million tasks
def _folders(part_pk: int, column_pk: int, stamp: object) -> dict[int, Folder]:
    """For the slices that have most of the sample."""
    arrays = Slices(SliceColumn.objects.defer("arrays").get(pk=column_pk)).arrays
    tasks, whole = frozen(every_part().get(pk=part_pk))
    design, codes = whole.design, np.full(len(tasks), -1)
    inside, places = places_in(tasks, arrays.tasks)
    codes[places] = arrays.codes[inside]
    drawn = Counter(codes[design.sample].tolist()).most_common(MOST_SLICES)
    return {
        code: Folder(replace(design, guesses=np.where(codes == code, design.guesses, _ELSEWHERE)))
        for code, count in drawn
        if code >= 0 and count >= FEWEST_LABELS
    }
