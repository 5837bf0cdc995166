"""A comparison in words."""

from collections.abc import Mapping
from typing import Any

from review.reviewing.audits.leading import telling
from review.reviewing.matchups.wording import describe_preference, describe_ranking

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
        if found["undecided"]:
            return f"With no references, it takes an audit to compare {candidate} and {baseline}."
        return f"No task is scored in both {candidate} and {baseline}."
    figure, side = FIGURES[headline["figure"]], "better" if headline["difference"] > 0 else "worse"
    gap = (
        f"{candidate} is {side} than {baseline}, by {abs(headline['difference']) * 100:.1f} points"
    )
    if headline["beyond_noise"]:
        return f"On {figure}, {gap}."
    if headline["figure"] == "audited" and (headline["low"] > 0 or headline["high"] < 0):
        tasks = f"these {found['audited']['frame']:,} tasks"
        return f"On {tasks}, {gap}. That may not hold on others: it is within their noise."
    return f"On {figure}, {candidate} cannot be told from {baseline}."


def audited_in_words(audited: Mapping[str, Any]) -> str:
    exact = audited["low"] == audited["high"]
    own = "exact" if exact else f"95% interval {interval(audited)}"
    return (
        f"{points(audited['estimate'])} points on these tasks ({own}, {audited['judged']:,} "
        f"judged); {interval(audited['population'])} on others like them"
    )


def describe(found: Mapping[str, Any], *, every_slice: bool = False) -> list[str]:
    """For the terminal."""
    lines = [found["conclusion"]]
    if audited := telling(found["audited"]):
        lines.append(f"  Audited      {audited_in_words(audited)}")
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
        if every_slice or s["adjusted_p"] < 0.05
    ]
    lines += [
        f"  {label}: {gap} ({ends})" + f", from {before} to {after}" * (before != "–")
        for label, _, before, after, gap, ends in (*aspect_lines(found), *metric_lines(found))
    ]
    lines += [f"  {line}" for line in preference_lines(found)]
    lines += [f"  {label}: {before} to {after}" for label, before, after in usage_lines(found)]
    return lines + [f"  Warning: {warning}" for warning in found["warnings"]]


def preference_lines(found: Mapping[str, Any]) -> list[str]:
    return describe_preference(found["preference"], found["baseline"], found["candidate"])


def amount(value: float, sign: str = "") -> str:
    """In a metric's own units."""
    return f"{value:{sign},.{3 if abs(value) < 100 else 0}f}".replace("-", "−")


def metric_line(line: Mapping[str, Any]) -> tuple[str, ...]:
    ends = () if line["low"] is None else (line["low"], line["high"])
    means = (amount(line["baseline"]), amount(line["candidate"]), amount(line["difference"], "+"))
    return (
        line["label"],
        f"{line['tasks']:,}",
        *means,
        " to ".join(amount(e, "+") for e in ends) or "–",
    )


def metric_lines(found: Mapping[str, Any]) -> list[tuple[str, ...]]:
    return [metric_line(line) for line in found["metrics"].values()]


def aspect_lines(found: Mapping[str, Any]) -> list[tuple[str, ...]]:
    lines = []
    for line in found["scorecard"].values():
        if audited := telling(line["audited"]):
            _, judged, _, _, *gap = metric_line(audited_line(line, audited))
            lines.append((f"{line['label']}, audited", judged, "–", "–", *gap))
        lines.append(metric_line(line))
    return lines


def audited_line(line: Mapping[str, Any], audited: Mapping[str, Any]) -> dict[str, Any]:
    return {**line, **audited, "tasks": audited["judged"], "difference": audited["estimate"]}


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
    lines = [f"  {rank(r):>3}  {r['estimate']:6.1%}  {r['run']}" for r in board["runs"]]
    notes = [*filter(None, [left_out(board)]), *describe_ranking(board["preference_ranking"])]
    return [heading, *lines, *notes]


def rank(line: Mapping[str, Any]) -> str:
    return f"{'=' * line['tied']}{line['rank']}"


def left_out(board: Mapping[str, Any]) -> str:
    runs = ", ".join(f"{r['run']} ({r['tasks']:,})" for r in board["left_out"])
    return runs and f"Left out, for having under half of the tasks that most runs have: {runs}."
