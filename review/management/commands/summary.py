from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from evaluation.gates import floor_of
from evaluation.runs.selectors import find_run
from review.custody.bundles.floors import (
    add_floor_arguments,
    describe_gated,
    gated_summary,
    status_of,
)
from review.ledger.slices.selectors import sliced_moment
from review.ledger.verdicts.selectors import tallies_of
from review.reporting.runs.breakdown import breakdown


class Command(commands.Command):
    help = "Print a run's rates and ratings, and test one against a floor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--by", metavar="COLUMN", help="also give the rates of each slice")
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run, floor, column = find_run(options["run"]), floor_of(options), options["by"]
        with sliced_moment(run, column, self.progress) as slices:
            summary = gated_summary(run, floor)
            if slices:
                summary |= {"by": column, "slices": breakdown(run, slices, tallies_of(run))}
        self.status = status_of(summary)
        return summary

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_gated(outcome)
