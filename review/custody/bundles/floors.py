"""`--fail-under`, for the commands that end with a run's summary."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from capbench_site.core.errors import UserError
from evaluation import gates
from evaluation.runs.models import Run
from review.ledger.verdicts.selectors import counts_of
from review.reporting.runs.summary import summarise
from review.reporting.runs.wording import describe


def add_floor_arguments(parser: ArgumentParser) -> None:
    default = "audited where the run's audit is finished, else adjudicated_rate"
    gates.add_floor_arguments(parser, list(gates.FIGURES), default)


def gated_summary(run: Run, floor: gates.Floor | None) -> dict[str, Any]:
    summary = summarise(run)
    return {**summary, "gate": _judge(run, summary, floor)} if floor else summary


def status_of(*summaries: Mapping[str, Any]) -> int:
    return max((each["gate"]["status"] for each in summaries if "gate" in each), default=0)


def describe_gated(summary: Mapping[str, Any]) -> str:
    return describe(summary) + (f"\n{summary['gate']['reason']}" if "gate" in summary else "")


def _judge(run: Run, summary: Mapping[str, Any], floor: gates.Floor) -> dict[str, Any]:
    # Half an audit is never tested: stopping when the number looks good is no random sample.
    audited = summary["audited"] if summary["audited"] and summary["audited"]["finished"] else None
    figure = floor.figure or ("audited" if audited else "adjudicated_rate")
    if figure in ("audited", "audited_low"):
        if not audited:
            raise UserError(f"{run.name} has no finished audit. Choose another --figure.")
        value = audited["estimate" if figure == "audited" else "low"]
    else:
        value = summary[figure]
    counts = counts_of(run)
    by_the_metric = figure in ("pass_rate", "mean_score")
    unscored = counts.included - counts.scored if by_the_metric else counts.unscored
    return floor.judge(figure, value, unscored, counts.included)
