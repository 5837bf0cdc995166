from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from evaluation.runs.selectors import find_run
from review.reviewing.audits.sheet_import import import_sheet
from review.reviewing.audits.status import describe_import, status_of


class Command(commands.Command):
    help = "Import a filled-in blind sheet, for all the runs of its audit."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--run", required=True, help="any run of the audit")
        parser.add_argument("--reviewer", required=True, metavar="NAME")

    def run(self, **options: Any) -> dict[str, Any]:
        path, run = options["file"], find_run(options["run"])
        done = import_sheet(
            path=path, name=path.name, run=run, reviewer=options["reviewer"], by=None
        )
        return {
            "reviewer": done.reviewer.username,
            "decisions": done.added,
            "unchanged": done.unchanged,
            "marks": done.marked,
            "audit": status_of(run),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_import(outcome)
