from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site import commands
from datasets.reading import add_read_arguments, read_options, read_rows
from evaluation.runs.importing import import_run
from evaluation.scores.run_arguments import add_run_scoring_arguments, config_from
from review.runs.summary import summarise
from review.runs.wording import describe


class Command(commands.Command):
    help = "Import a model's answers as a run, score them and queue the flagged ones."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--name", required=True, metavar="RUN")
        parser.add_argument("--dataset", metavar="NAME", help="default: the one with these tasks")
        parser.add_argument("--model", default="", help="the model that gave the answers")
        add_run_scoring_arguments(parser)
        add_read_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        how = read_options(options)
        done = import_run(
            read=lambda purpose: read_rows(options["file"], purpose=purpose, options=how),
            name=options["name"],
            dataset_name=options["dataset"],
            config=config_from(options),
            options=how,
            model=options["model"],
            by=None,
            progress=self.progress,
        )
        if not done.added:
            self.progress.warn("This file was imported under this name before; nothing is added.")
        self.summaries = [summarise(run) for run in done.runs]
        names = [run.name for run in done.runs]
        return {**self.summaries[0], "runs": names, "skipped": len(done.skipped)}

    def describe(self, outcome: dict[str, Any]) -> str:
        return "\n\n".join(describe(summary) for summary in self.summaries)
