from argparse import ArgumentParser
from typing import Any

from datasets.tasks.selectors import find_dataset
from evaluation.llm.arguments import add_asking_arguments
from review.curation.drafting.facts import WORDS, FactDrafts
from review.curation.errands.command import ErrandCommand


class Command(ErrandCommand):
    help = "Have a model draft facts and their variants for a dataset's tasks, for the inbox."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--words", type=int, default=WORDS, help="the most in a fact")
        add_asking_arguments(parser, "tasks")

    def run(self, **options: Any) -> dict[str, Any]:
        return self.send(FactDrafts(options["words"]), find_dataset(options["dataset"]), options)
