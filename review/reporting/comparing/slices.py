"""The paired difference within each source, category and subcategory."""

from collections import defaultdict
from typing import Any

import numpy as np

from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.testing import paired
from review.statistics.paired import holm

FACETS = ("source", "category", "subcategory")
MOST_SLICES = 200  # of each facet: the largest


def by_slice(lineup: Lineup, candidate: int) -> list[dict[str, Any]]:
    """Worst first within a facet. Among many slices some differ by chance, hence `adjusted_p`."""
    counted = lineup.graded(0, candidate) & lineup.visible
    codes = 4 * lineup.cells["slice"][0] + 2 * lineup.correct(0) + lineup.correct(candidate)
    tables = np.bincount(codes[counted], minlength=4 * len(lineup.slices)).reshape(-1, 4)
    found = []
    for place, facet in enumerate(FACETS):
        sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(4, dtype=int))
        for index in np.flatnonzero(tables.any(axis=1)):
            sums[lineup.slices[index][place]] += tables[index]
        largest = sorted(sums.items(), key=lambda item: -item[1].sum())[:MOST_SLICES]
        lines = [{"by": facet, "name": name, **paired(*t.tolist())} for name, t in largest]
        if len(lines) > 1:
            found += sorted(lines, key=lambda line: (line["difference"], line["name"]))
    adjusted = holm([line["p_value"] for line in found])
    return [{**line, "adjusted_p": p} for line, p in zip(found, adjusted, strict=True)]
