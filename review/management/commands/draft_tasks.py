from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from datasets.tasks.models import Dataset
from evaluation.llm.arguments import add_asking_arguments
from review.curation.drafting.documents import parts_of
from review.curation.drafting.starting import start_dataset
from review.curation.drafting.triplets import PER_PART, WORDS, Triplets
from review.curation.errands.command import ErrandCommand


class Command(ErrandCommand):
    help = "Have a model draft tasks from text, Markdown or PDF documents, for the inbox."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", type=Path, nargs="+")
        parser.add_argument("--dataset", required=True, help="it is made if it is new")
        parser.add_argument("--per-part", type=int, default=PER_PART, help="tasks from ~500 words")
        parser.add_argument("--words", type=int, default=WORDS, help="the most in an answer")
        add_asking_arguments(parser, "parts of the documents")

    def run(self, **options: Any) -> dict[str, Any]:
        parts = [part for path in options["files"] for part in parts_of(path, path.name)]
        errand = Triplets(parts, options["per_part"], options["words"])
        name = options["dataset"].strip()
        dataset = Dataset.published.filter(name=name).first()
        if dataset is None and not options["dry_run"]:
            dataset = start_dataset(name=name, by=None)
            self.progress.warn(f"Made the dataset {dataset.name}.")
        # A dry run makes nothing, and no stored reply belongs to its stand-in.
        return self.send(errand, dataset or Dataset(pk=0, name=name), options)
