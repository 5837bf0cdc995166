"""A dataset's runs over time, from their tallies and audits."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from evaluation.runs.models import Run
from review.charts.ranges import Axis
from review.ledger.verdicts.selectors import counts_of
from review.reviewing.audits.headline import audited_figures
from review.reviewing.audits.leading import telling
from review.statistics.proportions import wilson


def lines_of(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """Oldest first, numbered as in the chart."""
    oldest_first = sorted(runs, key=lambda run: run.pk)
    return [{**_line(run), "number": number} for number, run in enumerate(oldest_first, 1)]


def _line(run: Run) -> dict[str, Any]:
    """`best` is the audited estimate, or else the adjudicated rate with Wilson's interval."""
    counts, audited = counts_of(run), telling(audited_figures(run))
    adjudicated = {
        "estimate": counts.adjudicated_rate,
        **wilson(counts.correct, counts.graded)._asdict(),
    }
    best = audited or (adjudicated if counts.graded else None)
    return {"run": run, "counts": counts, "audited": audited, "best": best}


def chart_of(lines: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """Oldest on the left, evenly spaced: runs often arrive within the same minute."""
    shown = [line for line in lines if line["best"]]
    if len(shown) < 2:
        return None
    axis = Axis.around(*(line["best"][end] for line in shown for end in ("low", "high")))
    marks = [
        {
            **line,
            "x": f"{(place + 0.5) / len(shown):.2%}",
            **{
                end: f"{1 - axis.share(line['best'][end]):.2%}"
                for end in ("low", "estimate", "high")
            },
        }
        for place, line in enumerate(shown)
    ]
    heights = [at for at, _ in reversed(axis.ticks)]
    return {
        "marks": marks,
        "steps": list(pairwise(marks)),
        "ticks": [(y, label) for y, (_, label) in zip(heights, axis.ticks, strict=True)],
    }
