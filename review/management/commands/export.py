from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from capbench_site.running import commands
from capbench_site.trail import chain
from datasets.writing import write_rows
from evaluation.runs.selectors import find_run
from review.ledger.exports.rows import result_rows


class Command(commands.Command):
    help = "Write a run's rows, with their scores, decisions and verdicts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument(
            "--out", required=True, type=Path, help=".jsonl, .json, .csv, .xlsx or .parquet"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        run, out = find_run(options["run"]), options["out"]
        rows = write_rows(out, result_rows(run))
        with transaction.atomic():
            chain.record(None, "run.exported", run, format=out.suffix[1:])
        return {"run": run.name, "rows": rows, "out": str(out)}
