"""A comparison in words."""

from collections.abc import Mapping
from typing import Any

FIGURES = {
    "audited": "audited accuracy",
    "adjudicated_rate": "accuracy after review",
    "pass_rate": "automatic pass rate",
}
USAGE = {
    "mean_prompt_tokens": "Prompt tokens, mean",
    "mean_completion_tokens": "Completion tokens, mean",
    "median_latency_ms": "Latency in ms, median",
    "p95_latency_ms": "Latency in ms, 95th percentile",
}


def points(difference: float | None) -> str:
    if difference is None:
        return "–"
    return f"{difference * 100:+.1f}".replace("-", "−") if round(difference, 3) else "0.0"


def interval(figures: Mapping[str, Any]) -> str:
    return f"{points(figures['low'])} to {points(figures['high'])}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def conclusion(found: Mapping[str, Any]) -> str:
    headline, candidate, baseline = found["headline"], found["candidate"], found["baseline"]
    if headline["difference"] is None:
        return f"No task is scored in both {candidate} and {baseline}."
    figure = FIGURES[headline["figure"]]
    if not headline["beyond_noise"]:
        return f"On {figure}, {candidate} cannot be told from {baseline}."
    side = "better" if headline["difference"] > 0 else "worse"
    size = abs(headline["difference"]) * 100
    return f"On {figure}, {candidate} is {side} than {baseline}, by {size:.1f} points."


def describe(found: Mapping[str, Any]) -> list[str]:
    """For the terminal."""
    lines = [found["conclusion"]]
    if audited := found["audited"]:
        spread = f"95% interval {interval(audited)}, {audited['judged']:,} judged"
        lines.append(f"  Audited      {points(audited['estimate'])} points ({spread})")
    for name, f in (("After review", found), ("Automatic", found["metric"])):
        if f["tasks"]:
            lines.append(
                f"  {name:<12} {f['baseline_rate']:.1%} to {f['candidate_rate']:.1%}: "
                f"{points(f['difference'])} points (95% interval {interval(f)}, "
                f"exact p {p_value(f['p_value'])})"
            )
    counts = f"{found['fixes']:,} fixes, {found['regressions']:,} regressions"
    lines.append(f"  Tasks        {found['tasks']:,} paired: {counts}")
    lines += [
        f"  Slice        {s['name'] or '(none)'}: {points(s['difference'])} points ({interval(s)})"
        for s in found["slices"]
        if s["adjusted_p"] < 0.05
    ]
    lines += [f"  {label}: {before} to {after}" for label, before, after in usage_lines(found)]
    return lines + [f"  Warning: {warning}" for warning in found["warnings"]]


def usage_lines(found: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """What at least one of the runs recorded."""
    before, after = found["usage"]["baseline"], found["usage"]["candidate"]
    return [
        (label, _amount(before[name]), _amount(after[name]))
        for name, label in USAGE.items()
        if (before[name], after[name]) != (None, None)
    ]


def _amount(value: float | None) -> str:
    return "–" if value is None else f"{value:,.0f}"


def ranking(board: Mapping[str, Any]) -> list[str]:
    heading = f"By {FIGURES[board['figure']]}, on {board['tasks']:,} tasks (= marks a tie):"
    lines = [
        f"  {'=' * r['tied'] + str(r['rank']):>3}  {r['estimate']:6.1%}  {r['run']}"
        for r in board["runs"]
    ]
    return [heading, *lines]
