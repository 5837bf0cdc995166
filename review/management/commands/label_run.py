from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from capbench_site.running import commands
from evaluation.runs.labels import add_label_arguments, cleaned_labels, label_runs, labels_of
from evaluation.runs.selectors import find_runs


class Command(commands.Command):
    help = "Set a run's system, date or tags, or archive it. A group's name sets all its samples."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        add_label_arguments(parser)
        parser.add_argument("--untag", action="append", default=[], metavar="TAG")
        parser.add_argument(
            "--archive",
            action=BooleanOptionalAction,
            dest="archived",
            help="leave it out of lists, trends and leaderboards, or bring it back",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        runs = find_runs(options["run"])
        for run in runs:
            tags = [t for t in (*run.tags, *(options["tags"] or ())) if t not in options["untag"]]
            label_runs(runs=[run], labels=cleaned_labels({**options, "tags": tags}), by=None)
        return {"runs": [run.name for run in runs], **labels_of(runs[0])}
