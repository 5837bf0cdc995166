from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from evaluation.gates import floor_of
from evaluation.runs.models import Run
from evaluation.runs.selectors import find_runs
from review.custody.bundles.floors import (
    add_floor_arguments,
    describe_gated,
    gated,
    samples_beside,
    status_of,
)
from review.reporting.runs.summary import summarise
from review.reporting.samples.figures import summarise_group


class Command(commands.Command):
    help = "Print a run's rates and ratings, and test one against a floor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN", help="a run, or a group of samples")
        parser.add_argument("--by", metavar="COLUMN", help="also give the rates of each slice")
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        runs, floor, column = find_runs(options["run"]), floor_of(options), options["by"]
        if runs[0].group != options["run"].strip():
            summary = gated(runs, floor, self._figures(runs[0], column)) | samples_beside(runs[0])
        elif column:
            raise UserError(f"--by takes one of the group's runs, such as {runs[0].name!r}.")
        else:
            summary = gated(runs, floor, lambda: summarise_group(runs))
        self.status = status_of(summary)
        return summary

    def _figures(self, run: Run, column: str | None) -> Callable[[], dict[str, Any]]:
        if column is None:
            return lambda: summarise(run)
        # NumPy is slow to load.
        from review.ledger.slices.preparing import prepare
        from review.reporting.runs.breakdown import sliced_summary

        prepare(run, column, self.progress)
        return lambda: sliced_summary(run, column)

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_gated(outcome)
