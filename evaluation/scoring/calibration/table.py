"""Cases as rows of numbers."""

from collections.abc import Sequence

import numpy as np

from ..comparison import Comparison
from ..guards import FIRM, SOFT, UNSURE, is_rephrased
from ..meaning import inquiry
from ..settings import Settings
from ..types import SUREST, Case
from .measures import measure

_DECLINED = 0.3  # the ceiling of a refusal
_SENTENCE, _PASSAGE = 12, 30  # words of reference over which the passage model takes over

# `settled` is the chance where no model is needed, else -1. `passage` is the passage model's share.
RULES = ("settled", "ceiling", "passage")
MEASURES = tuple(measure(Comparison(Case("?", "yes", "no"), Settings())))
# These stay 0 unless the row is read, or has passages. A read row has `read_ceiling` for `ceiling`.
READINGS = ("read", "read_ceiling", *inquiry.COLUMNS)
GROUNDING = ("has_passages", "ungrounded", "against_passages")
COLUMNS = (*RULES, *MEASURES, *READINGS, *GROUNDING)
COLUMN = {name: place for place, name in enumerate(COLUMNS)}
_UNMEASURED = [0.0] * len(MEASURES)


def as_table(rows: Sequence[Sequence[float]]) -> np.ndarray:
    """From what `row_of` gives."""
    table = np.zeros((len(rows), len(COLUMNS)))
    if rows:
        table[:, : COLUMN["read"]] = rows
    return table


def row_of(comparison: Comparison) -> list[float]:
    if (settled := _settled(comparison)) is not None:
        return [settled, 1.0, 0.0, *_UNMEASURED]
    words = comparison.words_in(comparison.match.reference)
    passage = min(1.0, max(0.0, (words - _SENTENCE) / (_PASSAGE - _SENTENCE)))
    return [-1.0, _ceiling(comparison, passage), passage, *measure(comparison).values()]


def _ceiling(comparison: Comparison, passage: float) -> float:
    match, conflict = comparison.match, comparison.conflict
    if comparison.known_wrong:
        return FIRM
    ceiling = conflict.ceiling if conflict else 1.0
    if match.literal and match.missing:
        return min(ceiling, FIRM)
    if passage and comparison.declines and match.share_met < 0.5:
        return min(ceiling, _DECLINED)
    return min(ceiling, UNSURE) if passage < 1 and is_rephrased(match) else ceiling


def read_ceiling(comparison: Comparison, row: np.ndarray) -> float:
    """The model is weak on names and figures, so there the guards keep their say."""
    found, conflict = dict(zip(COLUMNS, row.tolist(), strict=True)), comparison.conflict
    ceilings = [found["ceiling"] if found["read_name"] else 1.0]
    if conflict and (conflict.firm or conflict.ceiling == UNSURE):
        ceilings.append(conflict.ceiling)
    if found["refuses"]:
        ceilings.append(_DECLINED)
    # A near copy has so many of the right words that no weight could outvote them.
    contradicts = min(found["forward_contradicts"], found["backward_contradicts"])
    if contradicts >= 0.9 and not found["read_contrast"]:
        ceilings.append(SOFT)
    if found["points_contradicted"]:
        ceilings.append(SOFT if found["answer_held"] >= 0.8 else UNSURE)
    return min(ceilings)


def _settled(comparison: Comparison) -> float | None:
    if not comparison.answer.tokens or not comparison.references or comparison.equals_wrong:
        return 1 - SUREST
    if comparison.accepted:
        return SUREST
    if comparison.keys:
        return min(SUREST, max(1 - SUREST, _chance_of_key(comparison)))
    return comparison.ruling.chance if comparison.ruling else None


def _chance_of_key(comparison: Comparison) -> float:
    pick, keys = comparison.pick, comparison.keys
    if pick.option in keys:
        return pick.confidence
    if pick.option:
        return (1 - pick.confidence) * 0.6  # a misread answer more often than not meant the key
    if pick.candidates:
        return 0.6 / max(2, len(pick.candidates)) if set(keys) & set(pick.candidates) else 0.02
    return 0.02 if comparison.declines else 0.25
