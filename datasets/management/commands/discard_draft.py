from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from datasets.versions.drafts import discard_changes, draft_of


class Command(commands.Command):
    help = "Throw away every change in a dataset's draft."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        count = discard_changes(dataset=dataset, changes=draft_of(dataset), by=None)
        return {"dataset": dataset.name, "discarded": count}
