from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from review.curation.drafting.documents import instructions_in
from review.reviewing.judge.prompts import find_prompt, set_rubric


class Command(commands.Command):
    help = "Print the judge's rubric, or set another, which makes a new prompt version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        group = parser.add_mutually_exclusive_group()
        group.add_argument("--set", type=Path, metavar="FILE")
        group.add_argument("--prompt", type=int, metavar="N", help="print an older version")

    def run(self, **options: Any) -> dict[str, Any]:
        if options["set"]:
            set_rubric(rubric=instructions_in(options["set"]), by=None)
        prompt = find_prompt(options["prompt"])
        self.progress.warn(f"Prompt version {prompt.number}")
        return {"prompt": prompt.number, "rubric": prompt.rubric}

    def describe(self, outcome: dict[str, Any]) -> str:
        return str(outcome["rubric"])
