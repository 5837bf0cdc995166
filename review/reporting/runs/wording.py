"""A run's summary in words."""

from collections.abc import Mapping
from typing import Any

from capbench_site.templatetags.pages import percent
from review.reporting.runs.figures import leading_audit


def profile_name(profile: str) -> str:
    return "Automatic (by task)" if profile == "source_preserved" else profile


def describe(summary: Mapping[str, Any]) -> str:
    s, audited, reweighted = summary, leading_audit(summary), summary["reweighted"]
    lines = [
        ("Results", f"{s['results']:,} ({s['excluded']:,} excluded, {s['unscored']:,} unscored)"),
        ("Automatic", f"{percent(s['pass_rate'])} pass by the scores alone ({s['profile']})"),
        ("After review", f"{percent(s['adjudicated_rate'])} correct, with decisions (adjudicated)"),
        ("Reweighted", reweighted and f"{_ranged(reweighted)} at the dataset's own mix"),
        ("Audited", _audited(s["audited"], telling=bool(audited))),
        ("", audited and audited["sentence"]),
        ("Flagged", f"{s['flagged']:,} ({s['queued']:,} in the queue)"),
        ("Capability", s["capability"] or "not rated"),
        ("Reliability", " ".join([f"{s['reliability']}.", *s["reliability_reasons"]])),
        ("Trust", s["posture"]),
        *(("Warning", warning) for warning in s["warnings"]),
    ]
    heading = f"{s['run']}, on {s['dataset']} version {s['version']}"
    return "\n".join([heading, *(f"  {name:<12} {text}" for name, text in lines if text)])


def _audited(audited: Mapping[str, Any] | None, *, telling: bool) -> str:
    if not audited:
        return "not yet"
    if audited["finished"]:
        return _ranged(audited, f"{audited['judged']:,} judged")
    progress = f"so far {audited['judged']:,} of {audited['size']:,} judged"
    return _ranged(audited, progress) if telling else f"{progress}, too few to say"


def _ranged(found: Mapping[str, Any], *notes: str) -> str:
    interval = f"95% interval {percent(found['low'])} to {percent(found['high'])}"
    return f"{percent(found['estimate'])} ({', '.join([interval, *notes])})"
