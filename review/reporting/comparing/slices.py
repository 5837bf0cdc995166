"""The paired difference within each source, category and subcategory."""

from typing import Any

from review.reporting.comparing.lineup import Lineup
from review.reporting.comparing.testing import paired
from review.statistics.paired import holm

FACETS = ("source", "category", "subcategory")
MOST_SLICES = 200  # of each facet: the largest


def by_slice(lineup: Lineup, candidate: int) -> list[dict[str, Any]]:
    """Worst first within a facet. Among many slices some differ by chance, hence `adjusted_p`."""
    import pandas as pd  # slow to load

    counted = lineup.graded(0, candidate) & lineup.visible
    slices = pd.DataFrame(lineup.slices, columns=FACETS).iloc[lineup.cells["slice"][0, counted]]
    cells = (2 * lineup.correct(0) + lineup.correct(candidate))[counted]
    found = []
    for facet in FACETS:
        tables = pd.crosstab(slices[facet].to_numpy(), cells).reindex(
            columns=range(4), fill_value=0
        )
        largest = tables.loc[tables.sum(axis=1).nlargest(MOST_SLICES).index]
        lines = [{"by": facet, "name": name, **paired(*t)} for name, *t in largest.itertuples()]
        if len(lines) > 1:
            found += sorted(lines, key=lambda line: (line["difference"], line["name"]))
    adjusted = holm([line["p_value"] for line in found])
    return [{**line, "adjusted_p": p} for line, p in zip(found, adjusted, strict=True)]
