"""A run's summary in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from capbench_site.core.wording import counted, fixed, percent
from review.reporting.runs.figures import leading_audit
from review.reviewing.audits.leading import telling


def profile_name(profile: str) -> str:
    return "Automatic (by task)" if profile == "source_preserved" else profile


def why_not_rated(summary: Mapping[str, Any]) -> str:
    if summary["adjudicated_rate"] is not None:
        return (
            "The scorer is unchecked on these paragraphs, so it takes an audit to rate the model."
        )
    if summary.get("undecided"):
        return "With no references, it takes an audit to rate the model."
    return "No result has a verdict."


def describe(summary: Mapping[str, Any]) -> str:
    s, audited, reweighted = summary, leading_audit(summary), summary["reweighted"]
    apart = ["excluded", "unscored", *(["undecided"] if s["open_tasks"] else [])]
    lines = [
        ("Results", f"{s['results']:,} ({', '.join(f'{s[name]:,} {name}' for name in apart)})"),
        ("Automatic", _pass_rate(s)),
        ("After review", _after_review(s)),
        ("Reweighted", reweighted and f"{_ranged(reweighted)} at the dataset's own mix"),
        ("Audited", _audited(s["audited"], telling=bool(audited))),
        ("", audited and audited["sentence"]),
        ("Beyond these", audited and _beyond(audited["population"])),
        ("Flagged", f"{s['flagged']:,} ({s['queued']:,} in the queue)"),
        ("Capability", s["capability"] or f"not rated. {why_not_rated(s)}"),
        ("Reliability", " ".join([f"{s['reliability']}.", *s["reliability_reasons"]])),
        ("Trust", s["posture"]),
        ("Scorer", (s.get("scorer") or {}).get("notice")),
        *(("Warning", warning) for warning in s["warnings"]),
    ]
    heading = f"{s['run']}, on {s['dataset']} version {s['version']}"
    figures = (f"  {name:<12} {text}" for name, text in lines if text)
    return "\n".join([heading, *figures, *_scorecard(s), *_slices(s)])


def _scorecard(s: Mapping[str, Any]) -> Iterator[str]:
    for name, found in s.get("scorecard", {}).items():
        alpha = "" if found["alpha"] is None else f"; agreement (alpha) {found['alpha']:.2f}"
        said = f"{aspect_marked(found)} over {counted(found['results'], 'marked result')}{alpha}"
        yield f"  {name:<12} {said if found['results'] else 'no marks yet'}"
        if audited := aspect_audited(found):
            yield f"  {'':<12} audited: {audited}"


def aspect_value(found: Mapping[str, Any], value: float | None) -> str:
    return fixed(value) if found["kind"] == "scale" else percent(value)


def aspect_marked(found: Mapping[str, Any]) -> str:
    """The mean, or the commonest replies."""
    if found["mean"] is not None:
        return aspect_value(found, found["mean"]) + " yes" * (found["kind"] == "yes_no")
    shares = sorted(((-share, name) for name, share in found["shares"].items() if share))
    return ", ".join(f"{name} {percent(-share)}" for share, name in shares[:4]) or "no reply chosen"


def aspect_audited(found: Mapping[str, Any]) -> str:
    """Empty until the audit says something."""
    if not (audited := telling(found["audited"])):
        return ""
    if audited["estimate"] is None:
        largest = sorted(audited["shares"].items(), key=lambda one: -one[1]["estimate"])[:4]
        return "; ".join(f"{name} {_ranged(share)}" for name, share in largest)
    low, mean, high = (aspect_value(found, audited[end]) for end in ("low", "estimate", "high"))
    return f"{mean} (95% interval {low} to {high}, {audited['judged']:,} judged)"


def _slices(s: Mapping[str, Any]) -> Iterator[str]:
    if "slices" not in s:
        return
    yield f"By {s['by']}, after review:"
    width = min(30, max(len(line["label"]) for line in s["slices"]))
    for line in s["slices"]:
        rate = (
            _ranged({**line, "estimate": line["adjudicated_rate"]}) if line["rated"] else "no rate"
        )
        audited = f"; audited {_ranged(line['audited'])}" if line["audited"] else ""
        worse = "; worse than the rest" if line["worse"] else ""
        yield f"  {line['label']:<{width}} {line['results']:>7,}  {rate}{audited}{worse}"


def _pass_rate(s: Mapping[str, Any]) -> str:
    if s["open_tasks"] and s["pass_rate"] is None:
        return "no pass rate, since no result has a reference"
    which = " of the results with a reference" if s["open_tasks"] else ""
    notes = [profile_name(s["profile"]), *scorer_notes(s)]
    return f"{percent(s['pass_rate'])}{which} pass by the scores alone: {', '.join(notes)}"


def scorer_notes(summary: Mapping[str, Any]) -> list[str]:
    """What stands beside a pass rate."""
    scorer = summary.get("scorer")
    if not scorer or summary["pass_rate"] is None:
        return []
    return ["unchecked"] * (not scorer["checked"]) + ["older scorer"] * scorer["outdated"]


def _after_review(s: Mapping[str, Any]) -> str:
    if s["undecided"] and not s["rated"]:
        return "no rate until every result is decided; an audit gives one sooner"
    which = f" of the {s['rated']:,} with a reference" if s["undecided"] else ""
    return f"{percent(s['adjudicated_rate'])}{which} correct, with decisions (adjudicated)"


def _audited(audited: Mapping[str, Any] | None, *, telling: bool) -> str:
    if not audited:
        return "not yet"
    if audited["finished"]:
        return _ranged(audited, f"{audited['judged']:,} judged")
    progress = f"so far {audited['judged']:,} of {audited['size']:,} judged"
    return _ranged(audited, progress) if telling else f"{progress}, too few to say"


def _beyond(population: Mapping[str, float]) -> str:
    ends = f"{percent(population['low'])} to {percent(population['high'])}"
    return f"{ends} for the traffic or questions that the results were drawn from"


def _ranged(found: Mapping[str, Any], *notes: str) -> str:
    interval = f"95% interval {percent(found['low'])} to {percent(found['high'])}"
    return f"{percent(found['estimate'])} ({', '.join([interval, *notes])})"
