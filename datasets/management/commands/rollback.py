from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from datasets.versions.rollback import draft_rollback


class Command(commands.Command):
    help = "Put the reverse of a version into the draft. `publish` applies it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("number", type=int, metavar="VERSION")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset, number = find_dataset(options["dataset"]), options["number"]
        done = draft_rollback(dataset=dataset, number=number, by=None, progress=self.progress)
        return {"dataset": dataset.name, "drafted": done.drafted, "kept": done.kept}
