"""The lines that a report's tables take from its rows and counts. No Django."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from review.ledger.verdicts.counts import Counts
from review.reporting.runs.slices import counts_by, slice_figures

if TYPE_CHECKING:
    from review.ledger.verdicts.models import Tally

Row = Mapping[str, Any]

DECISION_COLUMNS = (
    *("task_id", "decision", "by", "at", "kind", "critical", "reasons", "note", "confidence"),
    *("blind", "version", "superseded"),
)
EXCLUSION_COLUMNS = ("task_id", "input_text", "reason")
_DIAGNOSED = (
    *("task_id", "input_text", "expected_output", "response", "status", "verdict"),
    *("verdict_source", "profile", "score", "passed", "p_correct", "priority", "option", "flags"),
)
_SLICES = {
    "source": ("source_dataset",),
    "category": ("category",),
    "subcategory": ("source_dataset", "category", "subcategory"),
}


def diagnostic_line(row: Row) -> dict[str, Any]:
    return {**{name: row[name] for name in _DIAGNOSED}, **row["metrics"]}


def decision_lines(row: Row) -> list[dict[str, Any]]:
    return [{"task_id": row["task_id"], **decision} for decision in row["decisions"]]


def exclusion_lines(row: Row) -> list[dict[str, Any]]:
    line = {"task_id": row["task_id"], "input_text": row["input_text"]}
    return [line] if row["verdict"] == "excluded" else []


def slice_lines(tallies: Sequence[Tally]) -> Iterator[dict[str, Any]]:
    """The whole run, then each facet that it has."""
    yield _slice_line("run", {}, Counts.of(tallies))
    for by, facets in _SLICES.items():
        if any(getattr(tally, facets[-1]) for tally in tallies):
            for key, counts in counts_by(tallies, *facets).items():
                yield _slice_line(by, dict(zip(facets, key, strict=True)), counts)


def _slice_line(by: str, names: Mapping[str, str], counts: Counts) -> dict[str, Any]:
    return {
        "by": by,
        "source": names.get("source_dataset", ""),
        "category": names.get("category", ""),
        "subcategory": names.get("subcategory", ""),
        **slice_figures(counts),
    }
