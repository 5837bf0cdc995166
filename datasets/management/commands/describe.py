from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import columns_of, find_dataset
from datasets.versions.editing import ABOUT, describe_dataset


class Command(commands.Command):
    help = "Show or set a dataset's description, guidelines, columns to show and tolerance."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("dataset", metavar="DATASET")
        add("--description", metavar="TEXT")
        add("--guidelines", metavar="TEXT", help="what counts as correct, for reviewers and judges")
        add("--show", dest="shown_columns", nargs="*", metavar="COLUMN", help="beside each answer")
        add("--tolerance", type=float, metavar="SHARE", help="for figures: 0.01 is 1%%, 0 is none")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        for name in sorted(set(options["shown_columns"] or ()).difference(columns_of(dataset))):
            self.progress.warn(f"No column {name!r} was seen yet. It shows where a row has it.")
        if given := {name: options[name] for name in ABOUT if options[name] is not None}:
            describe_dataset(dataset=dataset, by=None, **given)
        return {"dataset": dataset.name, **{name: getattr(dataset, name) for name in ABOUT}}
