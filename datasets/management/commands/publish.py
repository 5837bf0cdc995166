from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from datasets.versions.publishing import publish


class Command(commands.Command):
    help = "Publish a dataset's draft as a new version, and score the affected answers again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--note", default="", help="what this version is for")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        version = publish(dataset=dataset, note=options["note"], by=None, progress=self.progress)
        return {**version.as_json(), "added": version.added, "changed": version.revised}
