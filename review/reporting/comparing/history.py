"""A dataset's runs over time: one line for each system, by date."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate, pairwise
from typing import Any

from review.charts.ranges import Axis
from review.reporting.runs.lines import Line
from review.statistics.proportions import wilson

COLOURS = 6
_LEAST_GAP = 0.035  # of the whole span, so that runs of one day stand apart
_ROOM_FOR_A_DATE = 0.14


def chart_of(lines: Sequence[Line]) -> dict[str, Any] | None:
    """`lines`: oldest first. Their marks are numbered as they are."""
    shown = [(number, line, best) for number, line in enumerate(lines, 1) if (best := _best(line))]
    if len(shown) < 2:
        return None
    axis = Axis.around(*(best[end] for _, _, best in shown for end in ("low", "high")))
    marks, systems, dated = [], defaultdict(list), (-1.0, date.min)
    for (number, line, best), x in zip(
        shown, _places([line.run.day for _, line, _ in shown]), strict=True
    ):
        heights = {end: f"{1 - axis.share(best[end]):.2%}" for end in ("low", "estimate", "high")}
        mark = {"number": number, "line": line, "best": best, "x": f"{x:.2%}", **heights}
        if x - dated[0] >= _ROOM_FOR_A_DATE and line.run.day != dated[1]:
            mark["day"], dated = line.run.day, (x, line.run.day)
        if name := line.run.system or line.run.model:  # a run of no system is joined to none
            systems[name].append(mark)
            mark["colour"] = f"s{list(systems).index(name) % COLOURS}"
        marks.append(mark)
    levels = [at for at, _ in reversed(axis.ticks)]
    return {
        "marks": marks,
        "systems": [(name, own[0]["colour"], list(pairwise(own))) for name, own in systems.items()],
        "ticks": [(y, label) for y, (_, label) in zip(levels, axis.ticks, strict=True)],
    }


def _best(line: Line) -> Mapping[str, Any] | None:
    """The audited estimate, or else accuracy after review with Wilson's interval."""
    counts, audited = line.counts, line.estimate
    if audited and not line.updating:  # each week's logs are another sample of the traffic
        return {**audited, **audited["population"]} if counts.open_tasks else audited
    if line.updating or not counts.rated:
        return None
    return {
        "estimate": counts.adjudicated_rate,
        **wilson(counts.rated_correct, counts.rated)._asdict(),
    }


def _places(days: Sequence[date]) -> list[float]:
    span = max(1, (days[-1] - days[0]).days)
    gaps = (max(_LEAST_GAP, (later - earlier).days / span) for earlier, later in pairwise(days))
    places = list(accumulate(gaps, initial=0.0))
    return [0.04 + 0.92 * place / places[-1] for place in places]
