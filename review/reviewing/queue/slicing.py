"""Choosing a slice in a form: first its column, and then one of that column's values."""

from typing import Any

from evaluation.runs.models import Run
from review.ledger.slices.columns import offered_columns
from review.ledger.slices.selectors import slices_of

HAVE_MENUS = ("category", "subcategory", "source_dataset")


def slice_menus(run: Run, query: Any) -> dict[str, Any]:
    assert run.scoring
    chosen = query.get("column", "")
    offered = [name for name in offered_columns(run.scoring) if name not in HAVE_MENUS]
    return {
        "slice_columns": list(dict.fromkeys(filter(None, [*offered, chosen]))),
        "slice_column": chosen,
        "slice_values": slices_of(run, chosen).labels if chosen else [],
        "slice_value": query.get("value", ""),
    }
