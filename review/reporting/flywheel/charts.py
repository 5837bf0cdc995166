"""A dataset's versions as charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from review.charts import Point, line
from review.reporting.flywheel.history import Turn

COUNTS = {
    "answers_added": "Accepted answers added",
    "keys_corrected": "Keys corrected",
    "tasks_excluded": "Tasks excluded",
    "reviews_saved": "Reviews saved by reuse",
}
AGREEMENT = "The metric’s agreement with people"


@dataclass(frozen=True)
class Panel:
    title: str
    figure: str
    chart: str  # empty until there are two versions to join


def panels_of(turns: Sequence[Turn]) -> list[Panel]:
    panels = []
    for name, title in COUNTS.items():
        totals = list(accumulate(getattr(turn, name) for turn in turns))
        points = [Point(f"v{t.version.number}", n) for t, n in zip(turns, totals, strict=True)]
        top = max(1, *totals)
        chart = line(points, title=f"{title}, so far", text="{:,.0f}".format, span=(0, top))
        panels.append(Panel(title, f"{totals[-1]:,}", chart if len(points) > 1 else ""))
    points = [Point(f"v{t.version.number}", t.agreed / t.decided) for t in turns if t.decided]
    figure = f"{points[-1].value:.1%}" if points else "–"
    agreement = line(points, title=AGREEMENT, span=(0, 1)) if len(points) > 1 else ""
    return [*panels, Panel(AGREEMENT, figure, agreement)]
