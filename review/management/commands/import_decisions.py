from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted
from capbench_site.running import commands
from datasets.reading import add_read_arguments, read_decisions, read_options
from datasets.tasks.files import report_notes, report_skipped
from evaluation.runs.models import Run
from evaluation.runs.selectors import find_run
from review.ledger.deciding.importing import DecisionImport, import_decisions
from review.ledger.deciding.rows import RowReader
from review.reviewing.audits.sheet_import import import_sheet, is_blind_sheet
from review.reviewing.audits.status import describe_import, status_of


class Command(commands.Command):
    help = "Import decisions that were made elsewhere: task_id, decision, and maybe marks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--run", required=True)
        parser.add_argument("--reviewer", required=True, metavar="NAME")
        parser.add_argument("--resolve", action="store_true", help="a curator's resolutions")
        add_read_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        run = find_run(options["run"])
        done = self._import(run, options)
        report_skipped(done.skipped, self.progress)
        return {
            "run": run.name,
            "reviewer": done.reviewer.username,
            "decisions": done.added,
            "unchanged": done.unchanged,
            "marks": done.marked,
            "skipped": len(done.skipped),
            "audit": status_of(run),
        }

    def _import(self, run: Run, options: dict[str, Any]) -> DecisionImport:
        path, reviewer, how = options["file"], options["reviewer"], read_options(options)
        how = RowReader(run.dataset_id).options(how)
        try:
            reading = read_decisions(path, options=how)
        except UserError:
            if options["resolve"] or not is_blind_sheet(path):  # of several runs, it has no task_id
                raise
            return import_sheet(path=path, name=path.name, run=run, reviewer=reviewer, by=None)
        report_notes([reading], self.progress)
        return import_decisions(
            reading=reading,
            run=run,
            reviewer=reviewer,
            resolve=options["resolve"],
            skip_bad_rows=how.skip_bad_rows,
            by=None,
            progress=self.progress,
        )

    def describe(self, outcome: dict[str, Any]) -> str:
        marks = f"\nMarks on {counted(outcome['marks'], 'result')}." if outcome["marks"] else ""
        return describe_import(outcome) + marks
