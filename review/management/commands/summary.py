from argparse import ArgumentParser
from typing import Any

from capbench_site import commands
from evaluation.runs.selectors import find_run
from review.runs.summary import summarise
from review.runs.wording import describe


class Command(commands.Command):
    help = "Print a run's rates and ratings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")

    def run(self, **options: Any) -> dict[str, Any]:
        return summarise(find_run(options["run"]))

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe(outcome)
