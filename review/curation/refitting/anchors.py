"""Holding a refit still where people have not looked.

The queue shows people the doubtful results, so their decisions say little about the confident ones,
and a free fit would carry its lessons over to those unchecked. Some of them therefore join the fit,
with the shipped chance as their label.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from django.db.models import Q
from django.db.models.functions import Mod

from datasets.tasks.models import Dataset
from datasets.tasks.selectors import states_of
from evaluation.scores.scorers import case_of
from evaluation.scoring import Scorer, calibration
from review.curation.refitting.labels import BANDS, Label, free_text
from review.ledger.verdicts.models import BY_PEOPLE

MOST = 1000
SEEN_SHARE, SEEN_COUNT = 0.05, 20  # of the decisions; with either, a group speaks for itself
STRENGTH = 30.0
_SCATTER = 1009  # a prime: keys in the order of their remainders come from every run and place


@dataclass(frozen=True)
class Anchors:
    table: np.ndarray

    def fit(self, table: np.ndarray, truth: np.ndarray, mass: np.ndarray) -> dict[str, Any]:
        """An anchor counts as one decision at most, and together they never outweigh people."""
        each = min(1.0, len(table) / max(len(self.table), 1))
        chance = calibration.predict(None, self.table)
        masses = np.concatenate([mass / mass.mean(), each * chance, each * (1 - chance)])
        return calibration.fit(
            np.concatenate([table, self.table, self.table]),
            np.concatenate([truth, np.ones(len(chance)), np.zeros(len(chance))]),
            masses,
            strength=STRENGTH / masses.mean(),  # `fit` scales its masses to a mean of 1
        )


def anchors_of(dataset: Dataset, labels: Sequence[Label], scorer: Scorer) -> Anchors:
    sampled = {label.stratum[1] for label in labels if label.random}  # an audit speaks for these
    decided = Counter((label.stratum[1], label.flagged) for label in labels)
    unseen = Q(pk__in=[])
    for band, flagged in product(range(BANDS), (False, True)):
        if band not in sampled and decided[band, flagged] < min(
            SEEN_COUNT, SEEN_SHARE * len(labels)
        ):
            flags = ~Q(flags="") if flagged else Q(flags="")
            unseen |= flags & Q(p_correct__range=(band / BANDS, (band + 1) / BANDS))
    waiting = free_text(dataset).exclude(source__in=BY_PEOPLE).filter(unseen)
    keys = list(waiting.order_by(Mod("pk", _SCATTER), "pk").values_list("pk", flat=True)[:MOST])
    verdicts = list(free_text(dataset).filter(pk__in=keys).select_related("result", "task"))
    states = states_of((verdict.task for verdict in verdicts), dataset.version)
    table = scorer.features(case_of(states[v.task_id], v.result) for v in verdicts)
    return Anchors(table[table[:, calibration.COLUMNS.index("settled")] < 0])
