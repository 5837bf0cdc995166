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


class Command(commands.Command):
    help = "Print a run's rates and ratings, and test one against a floor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        summary = gated_summary(find_run(options["run"]), floor_of(options))
        self.status = status_of(summary)
        return summary

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_gated(outcome)
