from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.sampling.arguments import add_sampling_arguments, sampling_from
from datasets.sampling.plans import draw_plan
from datasets.tasks.selectors import find_dataset


class Command(commands.Command):
    help = "Draw a seeded sample of a dataset's tasks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        add_sampling_arguments(parser, size_required=True)

    def run(self, **options: Any) -> dict[str, Any]:
        plan = draw_plan(find_dataset(options["dataset"]), sampling_from(options))
        if plan.shortfall:
            self.progress.warn(plan.shortfall)
        return {"task_ids": plan.task_ids, **plan.as_json()}
