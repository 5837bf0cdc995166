from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from datasets.tasks.selectors import find_dataset
from evaluation.llm.arguments import add_asking_arguments
from review.curation.drafting.documents import instructions_in
from review.curation.errands.command import ErrandCommand
from review.curation.errands.task_review import TaskReview, criteria_of, set_criteria


class Command(ErrandCommand):
    help = "Have a judge review a dataset's tasks against criteria. Findings go to the inbox."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--criteria", type=Path, metavar="FILE", help="kept for the dataset")
        add_asking_arguments(parser, "tasks")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        criteria = (
            instructions_in(options["criteria"]) if options["criteria"] else criteria_of(dataset)
        )
        if not options["dry_run"]:
            set_criteria(dataset=dataset, text=criteria, by=None)
        return self.send(TaskReview(criteria), dataset, options)
