"""The paired difference within each source, category and subcategory."""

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
    counted = np.flatnonzero(graded & lineup.visible)
    slices = pd.DataFrame(lineup.slices, columns=FACETS).iloc[lineup.cells["slice"][0, counted]]
    found = []
    for facet in FACETS:
        groups = slices.groupby(facet).indices.items()
        largest = sorted(groups, key=lambda group: -len(group[1]))[:MOST_SLICES]
        lines = [
            {
                "by": facet,
                "name": name,
                **paired(correct[:, counted[at]], lineup.questions[counted[at]]),
            }
            for name, at in largest
        ]
        if len(lines) > 1:
            found += sorted(lines, key=lambda line: (line["difference"], line["name"]))
    adjusted = holm([line["p_value"] for line in found])
    return [{**line, "adjusted_p": p} for line, p in zip(found, adjusted, strict=True)]
