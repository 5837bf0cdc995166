"""`--fail-under`, for the commands that end with a run's summary."""

from argparse import ArgumentParser
from collections.abc import Callable, Mapping, Sequence
from math import isnan
from statistics import fmean
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.core.wording import counted
from evaluation import gates
from evaluation.runs.models import Run
from evaluation.runs.selectors import samples_with
from review.ledger.scorecards.aspects import column_key
from review.ledger.verdicts.counts import Counts
from review.ledger.verdicts.models import Tally
from review.ledger.verdicts.moments import one_moment_of
from review.reporting.runs.summary import summarise
from review.reporting.runs.wording import describe
from review.reporting.samples.figures import describe_samples, samples_of
from review.reviewing.audits.leading import finished_part


def add_floor_arguments(parser: ArgumentParser) -> None:
    default = (
        "audited where the run's audit is finished, else adjudicated_rate; or audited_low, "
        "pass_rate, mean_score, or a metric's or an aspect's name"
    )
    gates.add_floor_arguments(parser, None, default)


def gated_summary(run: Run, floor: gates.Floor | None) -> dict[str, Any]:
    return gated([run], floor, lambda: summarise(run))


def gated(
    runs: Sequence[Run], floor: gates.Floor | None, figures: Callable[[], dict[str, Any]]
) -> dict[str, Any]:
    with one_moment_of(runs):
        summary = figures()
        if floor:
            summary["gate"] = _judge(runs, summary, floor)
    if floor:
        from review.reporting.notices.sending import tell_of_gate  # most summaries have no gate

        tell_of_gate(summary["gate"], *runs)
    return summary


def samples_beside(run: Run) -> dict[str, Any]:
    if not run.group:
        return {}
    with one_moment_of(runs := samples_with(run)):
        return {"samples": samples_of(runs)}


def status_of(*summaries: Mapping[str, Any]) -> int:
    return max((each["gate"]["status"] for each in summaries if "gate" in each), default=0)


def describe_gated(summary: Mapping[str, Any]) -> str:
    samples = [describe_samples(summary["samples"])] if "samples" in summary else []
    gate = [summary["gate"]["reason"]] if "gate" in summary else []
    return "\n".join([describe(summary), *samples, *gate])


def _judge(runs: Sequence[Run], summary: Mapping[str, Any], floor: gates.Floor) -> dict[str, Any]:
    audited = finished_part(summary["audited"])
    figure = floor.figure or ("audited" if audited else "adjudicated_rate")
    if aspect := _aspect_named(figure, summary):
        return _judge_an_aspect(summary, floor, aspect)
    if figure not in gates.FIGURES:
        return _judge_a_mean(runs, summary, floor, figure)
    if figure in ("audited", "audited_low"):
        if not audited:
            raise UserError(f"{summary['run']} has no finished audit. Choose another --figure.")
        value = audited["estimate" if figure == "audited" else "low"]
    else:
        value = summary[figure]
    counts = Counts.of(Tally.objects.filter(run__in=runs))
    by_the_metric = figure in ("pass_rate", "mean_score")
    # Results with no reference are not unscored. A figure either speaks for them, or says not.
    keyed_only = by_the_metric or (figure == "adjudicated_rate" and counts.undecided)
    apart = counts.open_tasks if keyed_only else 0
    unscored = counts.included - apart - counts.scored if by_the_metric else counts.unscored
    gate = floor.judge(figure, value, unscored, counts.included - apart)
    if apart and value is None:
        gate["reason"] = (
            f"Not tested: {summary['run']} has no {gates.FIGURES[figure]}, since its results "
            "have no reference. A finished audit gives a figure to test."
        )
    elif apart:
        gate["reason"] += f" That leaves out {counted(apart, 'result')} with no reference."
    return gate


def _judge_a_mean(
    runs: Sequence[Run], summary: Mapping[str, Any], floor: gates.Floor, figure: str
) -> dict[str, Any]:
    # The scorer is slow to load.
    from review.reporting.runs.metrics import OVERLAP, metrics_of_run, with_word_overlap

    values = []
    for run in runs:
        table = metrics_of_run(run)
        table = with_word_overlap(table, run) if figure in OVERLAP else table
        if figure not in table:
            raise unknown(
                "figure", figure, [*gates.FIGURES, *summary.get("scorecard", ()), *table.columns]
            )
        values += table[figure].tolist()
    known = [value for value in values if not isnan(value)]
    return floor.judge(figure, fmean(known), len(values) - len(known), len(values))


def _aspect_named(figure: str, summary: Mapping[str, Any]) -> str | None:
    return next(
        (n for n in summary.get("scorecard", ()) if column_key(n) == column_key(figure)), None
    )


def _judge_an_aspect(summary: Mapping[str, Any], floor: gates.Floor, name: str) -> dict[str, Any]:
    """By its audited estimate; or by its mean, if nearly every result has a mark."""
    found, results = summary["scorecard"][name], summary["results"] - summary["excluded"]
    if found["kind"] not in ("scale", "yes_no"):
        raise UserError(f"{name} has no mean to test. Only a scale, or a yes or no, has one.")
    if audited := finished_part(found["audited"]):
        gate = floor.judge(name, audited["estimate"], summary["unscored"], results)
        return {**gate, "reason": f"{gate['reason']} That is its audited estimate."}
    gate = floor.judge(name, found["mean"], results - found["results"], results)
    if gate["status"] == gates.TOO_MANY_UNSCORED:
        gate["reason"] = (
            f"Not tested: {found['results']:,} of {results:,} results have a mark for {name}. "
            "Finish an audit that marks it, or allow for the rest with --max-unscored."
        )
    return gate
