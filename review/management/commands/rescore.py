from argparse import ArgumentParser
from typing import Any

from capbench_site import commands
from evaluation.runs.selectors import find_run
from evaluation.scores.run_arguments import add_run_scoring_arguments, config_from
from evaluation.scores.rescoring import score_run
from review.runs.summary import summarise
from review.runs.wording import describe


class Command(commands.Command):
    help = "Score a stored run again, keeping its old scores and all decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--version", type=int, help="of the dataset (default: its last)")
        add_run_scoring_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run = find_run(options["run"])
        assert run.scoring
        config = config_from(options, run.scoring.configuration)
        score_run(
            run=run, config=config, version=options["version"], by=None, progress=self.progress
        )
        return summarise(run)

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe(outcome)
