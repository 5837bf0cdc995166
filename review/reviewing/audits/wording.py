"""An audit's findings in words."""

from collections.abc import Mapping
from typing import Any

from capbench_site.core.wording import counted


def why_they_differ(figures: Mapping[str, Any], pass_rate: float | None) -> str:
    if figures["metric_errors"] is None:
        if pass_rate is None:
            return "No result has a reference, so there is no pass rate to set beside this."
        return "It covers results with no reference too, which the pass rate leaves out."
    if pass_rate is None:
        return "The metric scored nothing, so there is no pass rate to set beside this."
    if figures["too_few"]:
        return f"With {figures['judged']:,} judged, the audit says little beyond the pass rate."
    errors, gap = figures["metric_errors"], figures["estimate"] - pass_rate
    missed, let_through = errors["failed_wrongly"], errors["passed_wrongly"]
    lead = "People" if figures["finished"] else "So far, people"
    within = figures["low"] <= pass_rate <= figures["high"]
    seen = errors["sample"]["failed_wrongly"] + errors["sample"]["passed_wrongly"]
    if max(missed, let_through) < 0.0005 or (within and not seen and not figures["known"]):
        return f"{lead} agree with the metric on the sampled answers."
    exact = figures["low"] == figures["high"]
    reason = (
        f"the metric fails a right answer on {_share(missed, exact)}, "
        f"and passes a wrong one on {_share(let_through, exact)}"
    )
    if abs(gap) < 0.0005:
        return f"{lead} arrive at the pass rate, since its errors cancel: {reason}."
    side = "above" if gap > 0 else "below"
    noise = ", a gap within noise" if within else ""
    return f"{lead} put accuracy {abs(gap) * 100:.1f} points {side} the pass rate{noise}: {reason}."


def _share(rate: float, exact: bool) -> str:
    if rate < 0.0005:
        return "no result" if exact and not rate else "almost no result"
    return f"{'' if exact else 'about '}{rate:.1%} of results"


def duration(hours: float) -> str:
    minutes = max(1, round(hours * 60))
    return f"{hours:.1f} hours" if minutes >= 90 else counted(minutes, "minute")
