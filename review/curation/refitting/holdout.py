"""Old weights beside new, on questions that the new ones were not fitted on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evaluation.scoring import DOUBTFUL, calibration
from review.curation.refitting.anchors import Anchors

FOLDS = 5
BINS = 5
RESAMPLES = 1000


def held_out_chances(
    table: np.ndarray, truth: np.ndarray, mass: np.ndarray, questions: np.ndarray, anchors: Anchors
) -> np.ndarray:
    """Each row's chance, from a fit that saw no answer to its question."""
    folds, chances = questions % FOLDS, np.zeros(len(truth))
    for fold in np.unique(folds):
        out = folds == fold
        weights = anchors.fit(table[~out], truth[~out], mass[~out])
        chances[out] = calibration.predict(weights, table[out])
    return chances


def numbered(questions: Sequence[str]) -> np.ndarray:
    """Question keys are hashes, so their order is as good as random, and the same every time."""
    return np.unique(np.array(questions), return_inverse=True)[1]


def figures(chances: np.ndarray, truth: np.ndarray, mass: np.ndarray) -> dict[str, Any]:
    places = np.minimum((chances * BINS).astype(int), BINS - 1)
    sums = (np.bincount(places, each, BINS) for each in (None, mass, chances * mass, truth * mass))
    bins = np.column_stack(list(sums))
    return {
        "agreement": float(np.average((chances >= 0.5) == truth, weights=mass)),
        "calibration_error": float(abs(bins[:, 2] - bins[:, 3]).sum() / mass.sum()),
        "brier": float(np.average((chances - truth) ** 2, weights=mass)),
        "doubtful": float(np.average(np.minimum(chances, 1 - chances) >= DOUBTFUL, weights=mass)),
        "bins": [
            {"rows": int(rows), "predicted": said / held, "observed": found / held}
            if rows
            else None
            for rows, held, said, found in bins.tolist()
        ],
    }


def gain(each: np.ndarray, mass: np.ndarray, questions: np.ndarray) -> dict[str, float]:
    """The weighted mean of `each`, with a 95% interval from resampling whole questions."""
    sums, masses = np.bincount(questions, each * mass), np.bincount(questions, mass)
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    low, high = np.quantile([sums[d].sum() / masses[d].sum() for d in draws], [0.025, 0.975])
    return {"estimate": float(sums.sum() / masses.sum()), "low": float(low), "high": float(high)}


def compared(
    old: np.ndarray, new: np.ndarray, truth: np.ndarray, mass: np.ndarray, questions: np.ndarray
) -> dict[str, Any]:
    agrees = [((chances >= 0.5) == truth).astype(float) for chances in (old, new)]
    brier = gain((old - truth) ** 2 - (new - truth) ** 2, mass, questions)
    return {
        "old": figures(old, truth, mass),
        "new": figures(new, truth, mass),
        "agreement_gain": gain(agrees[1] - agrees[0], mass, questions),
        "brier_gain": brier,
        "finding": "better" if brier["low"] > 0 else "worse" if brier["high"] < 0 else "unclear",
    }
