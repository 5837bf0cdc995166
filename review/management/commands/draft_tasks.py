from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from datasets.tasks.selectors import find_dataset
from review.drafting.documents import parts_of
from review.drafting.triplets import PER_PART, WORDS, Triplets
from review.judge.arguments import add_asking_arguments
from review.judge.errand_command import ErrandCommand


class Command(ErrandCommand):
    help = "Have a model draft tasks from text, Markdown or PDF documents, for the inbox."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", type=Path, nargs="+")
        parser.add_argument("--dataset", required=True)
        parser.add_argument("--per-part", type=int, default=PER_PART, help="tasks from ~500 words")
        parser.add_argument("--words", type=int, default=WORDS, help="the most in an answer")
        add_asking_arguments(parser, "parts of the documents")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        parts = [part for path in options["files"] for part in parts_of(path, path.name)]
        return self.send(Triplets(parts, options["per_part"], options["words"]), dataset, options)
