"""A run's figures for each slice of a column."""

from collections.abc import Sequence
from typing import Any

from evaluation.runs.models import Run
from review.ledger.slices.selectors import Slices, slices_of
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.selectors import tallies_of
from review.reporting.runs.slices import slice_lines
from review.reporting.runs.summary import summarise
from review.reviewing.audits.headline import leading_part
from review.reviewing.audits.parts import audited_slices

_COUNTED_BY = ("value", "critical", "passed", "blind", "profile", "flags")


def sliced_summary(run: Run, column: str, *, hide_blind: bool = False) -> dict[str, Any]:
    """Within a moment, once the column is prepared."""
    tallies = tallies_of(run)
    lines = breakdown(run, slices_of(run, column), tallies, hide_blind=hide_blind)
    return {**summarise(run, tallies), "by": column, "slices": lines}


def breakdown(
    run: Run, slices: Slices, tallies: Sequence[Tally], *, hide_blind: bool = False
) -> list[dict[str, Any]]:
    """`tallies`: all of the run's. With `hide_blind`, no figure can give a blind case away."""
    counts = [
        Counts.of(tally for tally in own if not (hide_blind and tally.blind))
        for own in slices.tallies(tallies, alike=_COUNTED_BY)
    ]
    part = None if hide_blind and any(tally.blind for tally in tallies) else leading_part(run)
    audited = audited_slices(part, slices) if part else {}
    lines = zip(slices.values, slices.labels, slice_lines(counts), strict=True)
    return [
        {"value": value, "label": label, **line, "audited": audited.get(code)}
        for code, (value, label, line) in enumerate(lines)
    ]
