from argparse import ArgumentParser
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from evaluation.gates import Floor, floor_of
from evaluation.runs.models import Run
from evaluation.runs.selectors import find_runs
from review.custody.bundles.floors import (
    add_floor_arguments,
    describe_gated,
    gated_group,
    gated_summary,
    samples_beside,
    status_of,
)
from review.ledger.slices.selectors import sliced_moment
from review.ledger.verdicts.selectors import tallies_of
from review.reporting.runs.breakdown import breakdown


class Command(commands.Command):
    help = "Print a run's rates and ratings, and test one against a floor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN", help="a run, or a group of samples")
        parser.add_argument("--by", metavar="COLUMN", help="also give the rates of each slice")
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        runs, floor, column = find_runs(options["run"]), floor_of(options), options["by"]
        if runs[0].group != options["run"].strip():
            summary = self._of_one(runs[0], floor, column)
        elif column:
            raise UserError(f"--by takes one of the group's runs, such as {runs[0].name!r}.")
        else:
            summary = gated_group(runs, floor)
        self.status = status_of(summary)
        return summary

    def _of_one(self, run: Run, floor: Floor | None, column: str | None) -> dict[str, Any]:
        with sliced_moment(run, column, self.progress) as slices:
            summary = gated_summary(run, floor)
            if slices:
                summary |= {"by": column, "slices": breakdown(run, slices, tallies_of(run))}
        return summary | samples_beside(run)

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_gated(outcome)
