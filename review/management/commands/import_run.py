from argparse import ArgumentParser
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from capbench_site.core.progress import SILENT
from capbench_site.running import commands
from datasets.reading import InputRow, Purpose, Reading, add_read_arguments, as_one, read_options
from datasets.reading.spools import Spool
from datasets.tasks.files import read_files
from evaluation.gates import floor_of
from evaluation.importing.destinations import find_destination
from evaluation.importing.runs import import_run
from evaluation.own_metrics import Functions, add_function_argument, functions_of, with_values
from evaluation.runs.labels import add_label_arguments
from evaluation.scores.run_arguments import add_run_scoring_arguments, config_from
from review.custody.bundles.floors import (
    add_floor_arguments,
    describe_gated,
    gated_summary,
    status_of,
)
from review.custody.bundles.selectors import bundled_config, bundled_versions


def _measured(reading: Reading[InputRow], functions: Functions) -> Reading[InputRow]:
    """The user's functions see each row once, however often the rows are gone through."""
    if not functions:
        return reading
    rows = Spool()
    for row in reading:
        rows.append(with_values(row, functions))
    return replace(reading, rows=rows.__iter__)


class Command(commands.Command):
    help = "Import a model's answers as a run, score them and queue the flagged ones."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", type=Path, metavar="FILE", help="several make one run"
        )
        parser.add_argument("--name", required=True, metavar="RUN")
        parser.add_argument("--dataset", metavar="NAME", help="default: the one with these tasks")
        parser.add_argument("--model", default="", help="the model that gave the answers")
        add_run_scoring_arguments(parser)
        add_read_arguments(parser, answers=True)
        add_label_arguments(parser)
        add_function_argument(parser)
        add_floor_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        how, floor = read_options(options), floor_of(options)
        functions = functions_of(options)

        @cache
        def read(purpose: Purpose) -> Reading[InputRow]:
            return _measured(as_one(read_files(options["files"], purpose, how, SILENT)), functions)

        base = None
        if bundled_versions().exists():
            place = find_destination(
                read, run_name=options["name"], dataset_name=options["dataset"]
            )
            base = bundled_config(place.dataset)
        config = config_from(options, base)
        columns = tuple(dict.fromkeys((*config.metric_columns, *functions)))
        done = import_run(
            read=read,
            name=options["name"],
            dataset_name=options["dataset"],
            config=replace(config, metric_columns=columns),
            options=how,
            model=options["model"],
            labels=options,
            by=None,
            progress=self.progress,
        )
        if not done.added:
            self.progress.warn("This file was imported under this name before; nothing is added.")
        self.summaries = [gated_summary(run, floor) for run in done.runs]
        self.status = status_of(*self.summaries)
        names = [run.name for run in done.runs]
        if floor:  # of several runs, the one that sets the exit status
            self.summaries.sort(key=status_of, reverse=True)
        return {
            **self.summaries[0],
            "runs": names,
            "skipped": len(done.skipped),
            "doubts": list(done.doubts),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        return "\n\n".join(describe_gated(summary) for summary in self.summaries)
