from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site import commands
from datasets.reading import add_read_arguments, read_decisions, read_options
from datasets.tasks.files import report_notes, report_skipped
from evaluation.runs.selectors import find_run
from review.audits.status import describe_import, status_of
from review.decisions.importing import import_decisions


class Command(commands.Command):
    help = "Import decisions that were made elsewhere: task_id, decision, and maybe a note."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--run", required=True)
        parser.add_argument("--reviewer", required=True, metavar="NAME")
        parser.add_argument("--resolve", action="store_true", help="a curator's resolutions")
        add_read_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run, how = find_run(options["run"]), read_options(options)
        reading = read_decisions(options["file"], options=how)
        report_notes([reading], self.progress)
        done = import_decisions(
            reading=reading,
            run=run,
            reviewer=options["reviewer"],
            resolve=options["resolve"],
            skip_bad_rows=how.skip_bad_rows,
            by=None,
        )
        report_skipped(done.skipped, self.progress)
        return {
            "run": run.name,
            "reviewer": done.reviewer.username,
            "decisions": done.added,
            "unchanged": done.unchanged,
            "skipped": len(done.skipped),
            "audit": status_of(run),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        return describe_import(outcome)
