"""Failed questions in groups of alike ones. Vectors in, places out: no Django."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from review.reporting.causes.naming import Namer

SMALLEST = 3
# The least mean cosine between two groups that are joined.
BY_MEANING, BY_WORDS = 0.25, 0.04


class Cluster(NamedTuple):
    failed: list[int]
    passed: list[int]  # those that would have joined it

    def excess(self, rate: float) -> float:
        """By how many standard errors it fails more often than the run's `rate`."""
        size = len(self.failed) + len(self.passed)
        return float((len(self.failed) - size * rate) / (size * rate * (1 - rate) + 1) ** 0.5)


def word_vectors(terms: Sequence[set[str]], namer: Namer, most: int = 3000) -> np.ndarray:
    """TF-IDF, for a run that has no encoder. A word in one question only makes it less alike."""
    columns = {term: at for at, term in enumerate(namer.commonest(most))}
    vectors = np.zeros((len(terms), len(columns)), np.float32)
    for row, some in enumerate(terms):
        weights = {term: namer.rarity(term) for term in some if " " not in term}
        length = sum(weight**2 for weight in weights.values()) ** 0.5
        for term in weights.keys() & columns.keys():
            vectors[row, columns[term]] = weights[term] / length
    return vectors


def clusters_of(vectors: np.ndarray, failed: np.ndarray, least: float) -> list[Cluster]:
    """Average linkage, so that no number of groups is assumed and an odd question joins none.

    What all questions share is taken out first: a bank's are all about banking.
    """
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to load

    wrong, right = np.flatnonzero(failed), np.flatnonzero(~failed)
    if len(wrong) < SMALLEST:
        return []
    usual = float((vectors.mean(axis=0) ** 2).sum()) * min(len(vectors) / 100, 1)
    bar = usual + least * (1 - usual)
    apart = (1 - vectors[wrong] @ vectors[wrong].T)[np.triu_indices(len(wrong), 1)].clip(0)
    labels = fcluster(linkage(apart, "average"), 1 - bar, "distance")
    groups = [wrong[labels == one] for one in np.flatnonzero(np.bincount(labels) >= SMALLEST)]
    if not groups:
        return []
    alike = vectors[right] @ np.array([vectors[group].mean(axis=0) for group in groups]).T
    nearest = np.where(alike.max(axis=1) >= bar, alike.argmax(axis=1), -1)
    return [Cluster(g.tolist(), right[nearest == at].tolist()) for at, g in enumerate(groups)]
