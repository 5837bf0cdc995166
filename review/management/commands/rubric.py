from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from review.curation.drafting.documents import instructions_in
from review.reviewing.judge.prompts import prompt_for, set_rubric, use_servers_rubric


class Command(commands.Command):
    help = "Print the judge's rubric, or set another, which makes a new prompt version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dataset", help="its own rubric, in place of the server's")
        group = parser.add_mutually_exclusive_group()
        group.add_argument("--set", type=Path, metavar="FILE")
        group.add_argument("--prompt", type=int, metavar="N", help="print an older version")
        group.add_argument("--default", action="store_true", help="go back to the server's")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"]) if options["dataset"] else None
        if options["set"]:
            set_rubric(rubric=instructions_in(options["set"]), dataset=dataset, by=None)
        elif options["default"]:
            if dataset is None:
                raise UserError("--default needs --dataset.")
            use_servers_rubric(dataset=dataset, by=None)
        prompt = prompt_for(dataset, options["prompt"])
        self.progress.warn(str(prompt))
        return {
            "prompt": prompt.number,
            "rubric": prompt.rubric,
            "dataset": prompt.dataset and prompt.dataset.name,
            "examples": prompt.examples.count(),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        return str(outcome["rubric"])
