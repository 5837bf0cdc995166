"""The scorecard as a run's overview shows it."""

from collections.abc import Mapping
from typing import Any

from capbench_site.core.wording import percent
from review import charts
from review.reporting.dashboard.headline import interval
from review.reporting.runs.metrics import metric_name
from review.reporting.runs.wording import aspect_value
from review.reviewing.audits.leading import telling


def scorecard_lines(
    scorecard: Mapping[str, Any], correlations: Mapping[str, Mapping[str, float]]
) -> list[dict[str, Any]]:
    return [
        {
            **found,
            **_in_words(name, found),
            "name": name,
            "metrics": [(metric_name(m), rho) for m, rho in correlations.get(name, {}).items()],
        }
        for name, found in scorecard.items()
    ]


def _in_words(name: str, found: Mapping[str, Any]) -> dict[str, Any]:
    audited, yes = telling(found["audited"]), " yes" * (found["kind"] == "yes_no")
    if found["mean"] is None:
        return {"chart": _shares(name, found, audited["shares"] if audited else {})}
    marked = aspect_value(found, found["mean"]) + yes
    chart = _shares(name, found, {}) if found["kind"] == "scale" else ""
    if not audited:
        return {"figure": marked, "chart": chart}
    low, mean, high = (aspect_value(found, audited[end]) for end in ("low", "estimate", "high"))
    return {"figure": mean + yes, "interval": f"{low} to {high}", "marked": marked, "chart": chart}


def _shares(name: str, found: Mapping[str, Any], audited: Mapping[str, Any]) -> str:
    bars = [
        charts.Bar(
            option,
            own["estimate"],
            percent(own["estimate"]),
            f"audited: {interval(own)}",
            own["low"],
            own["high"],
        )
        if (own := audited.get(option))
        else charts.Bar(option, share, percent(share), tone="quiet")
        for option, share in found["shares"].items()
    ]
    return charts.bars(bars, title=name) if bars and found["results"] else ""
