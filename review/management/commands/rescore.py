from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from evaluation.gates import floor_of
from evaluation.runs.selectors import find_run
from evaluation.scores.rescoring import score_run
from evaluation.scores.run_arguments import add_run_scoring_arguments, config_from
from review.custody.bundles.floors import (
    add_floor_arguments,
    describe_gated,
    gated_summary,
    status_of,
)


class Command(commands.Command):
    help = "Score a stored run again, keeping its old scores and all decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--version", type=int, help="of the dataset (default: its last)")
        add_run_scoring_arguments(parser)
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run, floor = find_run(options["run"]), floor_of(options)
        assert run.scoring
        config = config_from(options, run.scoring.configuration)
        score_run(
            run=run, config=config, version=options["version"], by=None, progress=self.progress
        )
        summary = gated_summary(run, floor)
        self.status = status_of(summary)
        return summary

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_gated(outcome)
