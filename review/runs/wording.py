"""A run's summary, for the terminal."""

from collections.abc import Mapping
from typing import Any

from capbench_site.templatetags.pages import percent


def describe(summary: Mapping[str, Any]) -> str:
    s, audited = summary, summary["audited"]
    lines = {
        "Results": f"{s['results']:,} ({s['excluded']:,} excluded, {s['unscored']:,} unscored)",
        "Pass rate": f"{percent(s['pass_rate'])} by the metric alone ({s['profile']})",
        "Adjudicated": f"{percent(s['adjudicated_rate'])} by the verdicts that stand",
        "Audited": "not yet"
        if not audited
        else f"{percent(audited['estimate'])} (95% interval {percent(audited['low'])} to "
        f"{percent(audited['high'])}, {audited['judged']:,} judged)",
        "Flagged": f"{s['flagged']:,} ({s['queued']:,} in the queue)",
        "Capability": s["capability"] or "not rated",
        "Reliability": " ".join([f"{s['reliability']}.", *s["reliability_reasons"]]),
        "Posture": s["posture"],
    }
    heading = f"{s['run']}, on {s['dataset']} version {s['version']}"
    return "\n".join([heading, *(f"  {name:<12} {text}" for name, text in lines.items())])
