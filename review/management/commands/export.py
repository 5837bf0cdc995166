from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from evaluation.runs.selectors import find_run
from review.ledger.exports.exporting import write_run


class Command(commands.Command):
    help = "Write a run's rows, with their scores, decisions and verdicts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument(
            "--out", required=True, type=Path, help=".jsonl, .json, .csv, .xlsx or .parquet"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        run, out = find_run(options["run"]), options["out"]
        rows = write_run(run=run, path=out, progress=self.progress)
        return {"run": run.name, "rows": rows, "out": str(out)}
