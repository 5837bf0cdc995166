"""The paired difference within each slice: of a column, or of source, category and subcategory."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.testing import paired
from review.statistics.paired import holm

FACETS = ("source", "category", "subcategory")
MOST_SLICES = 200  # of each facet: the largest


def by_slice(lineup: Lineup, candidate: int) -> list[dict[str, Any]]:
    """Worst first within a facet. Among many slices some differ by chance, hence `adjusted_p`."""
    import pandas as pd  # slow to load

    graded, correct, _ = lineup.alike(0, candidate)
    counted, found = np.flatnonzero(graded & lineup.visible), []
    for facet, names in _facets(lineup):
        groups = pd.Series(counted).groupby(names[counted]).indices.items()
        largest = sorted(groups, key=lambda group: -len(group[1]))[:MOST_SLICES]
        lines = [
            {
                "by": facet,
                "name": name,
                **paired(correct[:, counted[at]], lineup.questions[counted[at]]),
            }
            for name, at in largest
        ]
        if len(lines) > 1 or lineup.column:
            found += sorted(lines, key=lambda line: (line["difference"], line["name"]))
    adjusted = holm([line["p_value"] for line in found])
    return [{**line, "adjusted_p": p} for line, p in zip(found, adjusted, strict=True)]


def _facets(lineup: Lineup) -> Iterator[tuple[str, np.ndarray]]:
    if column := lineup.column:
        yield column.name, np.array(column.labels, dtype=object)[lineup.codes(column)]
    else:
        names = np.array(lineup.slices, dtype=object)[lineup.cells["slice"][0]]
        yield from zip(FACETS, names.T, strict=True)
